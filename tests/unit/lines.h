/* Reading a line under a policy, for the tests of the catalogue. */
#ifndef TESTS_UNIT_LINES_H
#define TESTS_UNIT_LINES_H

#include "rows.h"
#include "rules/line.h"

/** JSON that a test wrote with ' for ". */
const char *with_double_quotes(scope *s, const char *json);
/** The other way round. */
const char *single_quoted(scope *s, const char *text);
/** A NULL @p policy is the default one. git's aliases are p, up, ship, st and loop. */
struct line line_under(scope *s, const char *policy, const char *text);
/** The kinds of its actions and of the checks that its exit code proves, then "opaque" if it is. */
const char *line_summary(scope *s, struct line line);
/** line_summary() under the default policy. */
answer_fn summary;

#endif
