/* What recorded runs prove. A run is the data of an evidence.recorded record. Pure. */
#ifndef BW_RULES_FRESH_H
#define BW_RULES_FRESH_H

#include "base/js.h"

#include <bw/evidence.h>

/** What the run would prove on its own: fresh, failed, unstable or unattributed. */
bw_evidence_status run_proves(const json_t *run);
/** Names what a check looked at: its scope's ids if it has one, otherwise the tree, and any hidden edits. */
const char *content_name(scope *s, const char *tree, const json_t *scope_ids, const char *hidden);

/**
 * Add a run to the tally of one kind of check on one content. The tally refers to runs by @p where.
 *     { pass, other, failures: [{ where, tool, args, dir, blocks }], narrowed }
 */
void tally_add(scope *s, json_t *tally, const json_t *run, int64_t where);
/** @param[out] where The run that decides it. */
bw_evidence_status tally_status(int64_t *where, const json_t *tally);

const char *evidence_status_name(bw_evidence_status status);

#endif
