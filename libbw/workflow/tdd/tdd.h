#ifndef BW_WORKFLOW_TDD_H
#define BW_WORKFLOW_TDD_H

#include "workflow/core/work.h"

/** The first six keys of bw_tdd_status(). */
int tdd_settings(json_t **out, work *w);
/** The settings as the agent is told them. */
const char *tdd_sentence(scope *s, const json_t *settings);
/**
 * As bw_tdd_status().
 * @param session Optional. Then the start of another session excuses nothing.
 * @param tree    Optional. The files now, if the caller has just looked.
 * @param since   Optional. Adds `letGo`, the set of paths that turns after this time left untested.
 */
int tdd_status(json_t **out, work *w, const char *session, const char *tree, const char *since);

/** Such as "12 passed, 1 skipped", for a run or a pass; "" if its tests were not counted. */
const char *run_counts(scope *s, const json_t *run);
/** The path of OpenSpec's configuration, which may not exist. */
const char *openspec_config(work *w);

#endif
