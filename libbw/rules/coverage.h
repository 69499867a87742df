/* How much of a check a run covers, by its `tool`, `args` and `dir`. Pure. */
#ifndef BW_RULES_COVERAGE_H
#define BW_RULES_COVERAGE_H

#include "base/js.h"

/** Whether @p run is known to cover the same as @p other, or a part of that. */
bool covers_no_more(scope *s, const json_t *run, const json_t *other);

#endif
