/*
 * Bringing each host's own settings into line with bw: the focused agents wherever the gate is registered,
 * and the models and efforts of the profile in force. What is no longer due is taken out again.
 */
#ifndef CLI_CARRY_H
#define CLI_CARRY_H

#include "document.h"
#include "hosts/host.h"

/*
 * Do it for every worktree of @repo. Gives the profiles, in which `carried` says whether all went well, and
 * adds { title, leftOut: { TEXT: true } } to @reached under the name of each host that has the gate.
 */
json_t *carry_profile(json_t *reached, bw_repo *repo);

/* Do it after the gate was put in or taken out at @site. Returns an exit code. */
int carry_after_setup(const struct site *site);

#endif
