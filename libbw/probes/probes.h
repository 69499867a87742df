/*
 * What an action does to the world, and read-only questions about whether it did. An action here is
 * the data of an action.begun record, which docs/ledger.md describes.
 */
#ifndef BW_PROBES_PROBES_H
#define BW_PROBES_PROBES_H

#include "base/js.h"
#include "git/repo.h"

struct aim {
	json_t *effects;        /* See ledger/search.h. */
	json_t *expect;         /* What a probe looks for; NULL if there is no probe. */
	const char *impossible; /* Why it cannot start, or NULL. */
	unsigned depends;       /* The MOVES_* that would make it another action. */
	unsigned blurs;         /* Those after which it can no longer be told what it was. */
	bool uses_branch;       /* Its words leave the branch to HEAD. */
	bool by_head;           /* It is known only by its words, its folder and HEAD. */
};

/** Zero it, and keep it for the actions of one moment. */
struct aiming {
	bool online; /* It may ask a server which pull request is meant. */
	const char *config_dir;
	git_config config;
};

/**
 * Work out the effects from the action's `kind`, `target`, `argv`, `location`, `dir`, `head` and `branch`.
 */
int aim_take(struct aim *out, scope *s, struct aiming *aiming, const json_t *action);

struct trace {
	enum { TRACE_UNKNOWN, TRACE_ABSENT, TRACE_PRESENT } found;
	const char *detail;
};
/** Look for the effect of an action that has `expect`. Any failure gives TRACE_UNKNOWN, with the cause. */
struct trace probe_run(scope *s, const json_t *action);

/** Why `gh` cannot be used for probes in @p dir, or NULL. */
const char *github_trouble(scope *s, const char *dir);

#endif
