/* A first policy, from what a project says of itself. */
#ifndef BW_PROJECT_DETECT_H
#define BW_PROJECT_DETECT_H

#include "base/js.h"

/**
 * The checks that the project at @p root seems to have, as in bw_policy_init().
 * @param skipped An array, which gets the commands that were found and will not do.
 */
json_t *project_checks(scope *s, const char *root, json_t *skipped);

/** Patterns for evidence.ignore: the prose that nothing tests, and what the checks leave that git does not
 * ignore. */
int project_ignorable(strs *out, scope *s, const char *root, const json_t *checks);

struct repo;

/** The usual names of a default branch, and that of this repository if it is another. */
strs project_main_branches(scope *s, const struct repo *repo);

/** The text of a first policy, which asks before a push to one of @p branches. */
const char *project_first_policy(scope *s, const json_t *checks, const strs *ignore, const strs *branches);

#endif
