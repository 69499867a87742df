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

/* The body of a public function. @p job gets the scope `s`, and fills in the handle or else `report`. */
#define GIVE_HANDLE(out, err, job)                                                                           \
	*(out) = NULL;                                                                                       \
	SCOPE_ENTER(s, err);                                                                                 \
	return scope_keep(s, job, err)
#define GIVE_JSON(json, err, job)                                                                            \
	json_t *report = NULL;                                                                               \
	*(json) = NULL;                                                                                      \
	SCOPE_ENTER(s, err);                                                                                 \
	int code = (job);                                                                                    \
	return scope_give(s, code, json, &(const char *){ code < 0 ? NULL : js_dump(s, report) }, err)

/** The repository with its policy as it is now. */
struct worktree *worktree_now(scope *s, const bw_repo *repo);
/** BW_ENOTFOUND unless the policy knows this kind of check. */
int known_check(scope *s, const struct worktree *worktree, const char *kind);
/* calls.c: the `calls` of bw_repo_sessions(), or NULL if they were not kept. */
json_t *calls_report(scope *s, const struct repo *repo, const struct session *session);
/* reports.c: one entry of bw_effects_json(), one of `approvals`, and the document of bw_evidence_json(). */
json_t *action_report(scope *s, const struct worktree *worktree, const struct action *action);
json_t *ask_report(scope *s, const struct ask *ask);
json_t *caveats_report(scope *s, caveat_list caveats);
json_t *evidence_report(scope *s, const struct evidence *evidence);
/* repo.c: the lost work that the person has neither brought back nor accepted. */
json_t *recent_losses(scope *s, const struct worktree *worktree);
/* todo.c: the `todo` of these two documents, from their other members. */
json_t *status_todo(scope *s, const json_t *status);
json_t *summary_todo(scope *s, const json_t *summary);
const char *loss_text(scope *s, const json_t *loss);

#endif
