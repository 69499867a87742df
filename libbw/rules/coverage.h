/* How much of a check a run covers, by its words and its folder. Pure. */
#ifndef BW_RULES_COVERAGE_H
#define BW_RULES_COVERAGE_H

#include "model/run.h"

/** Whether @p run is known to cover the same as @p other, or a part of that. */
bool covers_no_more(scope *s, const struct selection *run, const struct selection *other);

#endif
