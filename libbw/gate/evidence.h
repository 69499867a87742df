/* Recording runs of checks, and judging them against the files. */
#ifndef BW_GATE_EVIDENCE_H
#define BW_GATE_EVIDENCE_H

#include "gate/worktree.h"

/* runs.c */

int worktree_snapshot(struct snapshot **out, scope *s, const struct worktree *worktree);
/** The same of @p revision, if that is not NULL. */
int worktree_snapshot_of(struct snapshot **out, scope *s, const struct worktree *worktree,
                         const char *revision);
/** The paths that a kind of check watches; none if it watches all. */
strs watched_paths(scope *s, const struct worktree *worktree, const char *kind, const struct snapshot *files);
struct content content_of(scope *s, const struct snapshot *files, strs watched);

/** Add to a run what is known before it: the check's definition and the files, if @p before is given. */
void run_open(scope *s, struct check_run *run, const struct worktree *worktree,
              const struct snapshot *before);
/** Add the files after it. */
void run_close(scope *s, struct check_run *run, const struct worktree *worktree,
               const struct snapshot *after);
/** Why a finished run is no pass and what to do about it, or NULL. */
const char *run_complaint(scope *s, const struct worktree *worktree, const struct check_run *run);

/* evidence.c */

/** The state of one kind of check on some files. */
struct evidence_result {
	const char *kind;
	bw_evidence_status status;
	const struct check_run *run; /* The one that decides it; NULL if it is missing. */
	json_t *record;              /* That run as it is stored, for reports. */
	bool redefined;              /* These files were checked, but under another definition. */
	bool narrowed;               /* A pass came after the failure, but of a part only. */
	strs changed;                /* Since a stale run. */
	const char *next;            /* The command that would make it fresh, if one is known. */
};

struct evidence {
	const struct worktree *worktree;
	const char *tree;
	const char *fault; /* Of the policy or the ledger. */
	bool ok;
	VEC(struct evidence_result) results;
};

/* These two go by the ledger as last read. */
bw_evidence_status evidence_status(scope *s, const struct worktree *worktree, const char *kind,
                                   const struct snapshot *files);
struct evidence *evidence_judge(scope *s, const struct worktree *worktree, const strs *kinds,
                                const struct snapshot *files);

/** Why a result is not fresh, or NULL. */
const char *evidence_reason(scope *s, const struct worktree *worktree, const struct evidence_result *result);
/** A line for each result that is not fresh, with what to run. */
const char *evidence_complaints(scope *s, const struct evidence *evidence);

#endif
