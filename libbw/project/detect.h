/* A first policy, from what a project says of itself. */
#ifndef BW_PROJECT_DETECT_H
#define BW_PROJECT_DETECT_H

#include "base/js.h"

/** The checks that the project at @p root seems to have: [{ kind, run, foundIn }]. */
json_t *project_checks(scope *s, const char *root);
/** The text of a first policy for those checks. */
const char *project_first_policy(scope *s, const json_t *checks);

#endif
