/* What a change is, by its paths and its size. Pure. */
#ifndef BW_WORKFLOW_RISK_H
#define BW_WORKFLOW_RISK_H

#include "base/js.h"

#define RISKS "low medium high"
/** Whether @p risk is the higher tier. Anything that is not one of RISKS is below them all. */
bool risk_above(const char *risk, const char *other);

/** Text for people. Instructions for agents are configuration, whatever their format. */
bool is_documentation(scope *s, const char *path);
/** The lines that count in a list of objects_files(). */
int64_t risk_lines(const json_t *files);
/** The paths whose lines could not be counted. */
strs risk_unread(scope *s, const json_t *files);
/**
 * { risk, reasons, lenses, lines, budget } for such a list.
 * @param high_paths The policy's additions.
 * @param at_least   Optional. One of RISKS.
 */
json_t *risk_assess(scope *s, const json_t *files, const strs *high_paths, const char *at_least);

#endif
