/* What recorded runs prove. Pure. */
#ifndef BW_RULES_FRESH_H
#define BW_RULES_FRESH_H

#include "model/run.h"

/** What the run would prove on its own: fresh, failed, unstable or unattributed. */
bw_evidence_status run_proves(const struct check_run *run);

/** Whether whatever failed in @p run failed in one of @p earlier too. */
bool failures_among(const struct check_run *run, run_list earlier);

/** A failure is owed across edits: give the history of new content those of the content before it. */
void history_inherit(scope *s, struct check_history *history, const struct check_history *earlier);
/** @param where The byte at which the run's record starts. */
void history_add(scope *s, struct check_history *history, const struct check_run *run, int64_t where);
/** @param[out] where The run that decides it. */
bw_evidence_status history_status(int64_t *where, const struct check_history *history);

#endif
