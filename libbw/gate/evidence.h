/* Recording runs of checks, and judging them against the files. */
#ifndef BW_GATE_EVIDENCE_H
#define BW_GATE_EVIDENCE_H

#include "gate/site.h"

#include <bw/evidence.h>

int site_snapshot(struct snapshot **out, scope *s, const struct site *site);
/** The same of @p revision, if that is not NULL. */
int site_snapshot_of(struct snapshot **out, scope *s, const struct site *site, const char *revision);
/** The paths that a kind of check watches; none if it watches all. */
strs scope_in_force(scope *s, const struct site *site, const char *kind, const struct snapshot *files);
/** The id of each of @p paths, or NULL if there are none. */
json_t *scope_ids(scope *s, const strs *paths, const struct snapshot *files);

/** Add to a run what is known before it: the check's definition and the files, if @p before is given. */
void run_open(scope *s, json_t *run, const struct site *site, const struct snapshot *before);
/** Add the files after it. The run is then the data of an evidence.recorded record. */
void run_close(scope *s, json_t *run, const struct site *site, const struct snapshot *after);
/** Why a finished run is no pass and what to do about it, or NULL. */
const char *run_complaint(scope *s, const struct site *site, const json_t *run);

/** The state of one kind of check on @p files, by the ledger as last read. */
bw_evidence_status evidence_status(scope *s, const struct site *site, const char *kind,
                                   const struct snapshot *files);
/** The document of bw_evidence_json(), by the ledger as last read. */
json_t *evidence_report(scope *s, const struct site *site, const strs *kinds, const struct snapshot *files);
/** A line for each result of such a report that is not fresh, with what to run. */
const char *evidence_complaints(scope *s, const json_t *report);

#endif
