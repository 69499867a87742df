/* Recording runs of checks, and judging them against the files. */
#ifndef BW_GATE_EVIDENCE_H
#define BW_GATE_EVIDENCE_H

#include "gate/worktree.h"
#include "rules/line.h"
#include "rules/outcome.h"

/* runs.c */

int worktree_snapshot(struct snapshot **out, scope *s, const struct worktree *worktree);
/** The same of @p revision, if that is not NULL. */
int worktree_snapshot_of(struct snapshot **out, scope *s, const struct worktree *worktree,
                         const char *revision);
/** From now on leave the file at @p path out of snapshots, if it is a new one that looks like the log of a
 * check. */
void worktree_note_log(scope *s, const struct worktree *worktree, const char *path);
/** The paths that a kind of check depends on; none if it depends on all. */
strs scoped_paths(scope *s, const struct worktree *worktree, const char *kind, const struct snapshot *files);
struct content content_of(scope *s, const struct snapshot *files, strs scoped);

/** @param dir Absolute: where the step's line starts. */
struct coverage run_coverage(scope *s, const struct worktree *worktree, const char *kind,
                             const struct step *step, const char *dir);
/** Add to a run what is known before it: the check's definition, what @p step covers, and the files. Both are
 * optional. */
void run_open(scope *s, struct check_run *run, const struct worktree *worktree, const struct snapshot *before,
              const struct step *step, const char *dir);
/** Add the files after it, and how it ended. */
void run_close(scope *s, struct check_run *run, const struct worktree *worktree, const struct snapshot *after,
               const struct call_end *end);
/** Such as "297 passed, 2 skipped". */
const char *tests_text(scope *s, const struct test_summary *tests);
/** Why a finished run is no pass and what to do about it, or NULL. */
const char *run_complaint(scope *s, const struct worktree *worktree, const struct check_run *run);

/* caveats.c: after the rest of run_close(), by the ledger as last read. */
void run_add_caveats(scope *s, struct check_run *run, const struct worktree *worktree,
                     const struct test_summary *tests);

/* evidence.c */

/** The run whose record starts at that byte. */
struct check_run *run_at(scope *s, const struct worktree *worktree, int64_t where);

/** The state of one kind of check on some files. */
struct evidence_result {
	const char *kind;
	bw_evidence_status status;
	const struct check_run *run;         /* The one that decides it; NULL if it is missing. */
	json_t *record;                      /* That run as it is stored, for reports. */
	bool redefined;                      /* These files were checked, but under another definition. */
	bool narrowed;                       /* A pass came after the failure, but of a part only. */
	strs changed;                        /* Since a stale run. */
	caveat_list caveats;                 /* On its run, unless the person has accepted them. */
	bool partial;                        /* Only a part of the check has passed. */
	int64_t whole_tests;                 /* How many tests the whole of it last had, or 0. */
	const struct check_history *history; /* Of these files, if there is one. */
	const char *next;                    /* The command that would make it fresh, if one is known. */
};

struct evidence {
	const struct worktree *worktree;
	const char *tree;
	const char *fault; /* Of the policy or the ledger. */
	bool ok;
	bool clean; /* And no serious caveat is open. */
	VEC(struct evidence_result) results;
};

/* These go by the ledger as last read. */
bw_evidence_status evidence_status(scope *s, const struct worktree *worktree, const char *kind,
                                   struct content content);
/** Whether the person ran `bw accept` after the record at @p where. */
bool worktree_has_accepted(const struct worktree *worktree, int64_t where);
/** The pass that holds for @p content, and @p where it is in the ledger; or NULL. */
const struct check_run *evidence_pass(int64_t *where, scope *s, const struct worktree *worktree,
                                      const char *kind, struct content content);
/** Whether each failure of @p result was there in the files that @p session began with. */
bool evidence_failed_from_start(scope *s, const struct worktree *worktree,
                                const struct evidence_result *result, const struct session *session);
struct evidence *evidence_judge(scope *s, const struct worktree *worktree, const strs *kinds,
                                const struct snapshot *files);

/** Give @p result the caveats of its run, which starts at byte @p where, and the status that they leave it.
 */
void evidence_take_caveats(const struct worktree *worktree, struct evidence_result *result, int64_t where);
/** Its caveats or, if its files have not been checked, those that wait from the latest run. */
caveat_list evidence_open_caveats(scope *s, const struct worktree *worktree,
                                  const struct evidence_result *result);

/** Such as "297 passed, 2 skipped" or "partial: 2 of 297"; NULL if nothing is known. */
const char *evidence_counts(scope *s, const struct evidence_result *result);
/** Why a result is not fresh, or NULL. */
const char *evidence_reason(scope *s, const struct worktree *worktree, const struct evidence_result *result);
/** A line for each of them. */
const char *evidence_serious_caveats(scope *s, const struct evidence *evidence);
/** A line for each result that is not fresh, with what to run. */
const char *evidence_complaints(scope *s, const struct evidence *evidence);

#endif
