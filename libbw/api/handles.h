/* What the public functions share. */
#ifndef BW_API_HANDLES_H
#define BW_API_HANDLES_H

#include "gate/evidence.h"

#include <bw/bw.h>

struct bw_repo {
	scope *s;
	const struct repo *repo;
};

extern const struct actor person;

/** The repository with its policy as it is now. */
struct worktree *worktree_now(scope *s, const bw_repo *repo);
/** BW_ENOTFOUND unless the policy knows this kind of check. */
int known_check(scope *s, const struct worktree *worktree, const char *kind);
/* reports.c: one entry of bw_effects_json(), one of `approvals`, and the document of bw_evidence_json(). */
json_t *action_report(scope *s, const struct worktree *worktree, const struct action *action);
json_t *ask_report(scope *s, const struct ask *ask);
json_t *evidence_report(scope *s, const struct evidence *evidence);

#endif
