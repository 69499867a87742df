/* The files that are the person's to change, not the agent's. Each answer is a phrase such as "the policy".
 */
#ifndef BW_RULES_GUARDED_PATHS_H
#define BW_RULES_GUARDED_PATHS_H

#include "base/str.h"

/** What a clean path is by its name alone, or NULL if the agent may write it. */
const char *guarded_name(const char *path);

/** Whether writing the real @p path changes @p guarded, or removing it takes @p guarded along. */
bool guarded_is_hit(const char *path, const char *guarded, bool removes);

/**
 * What the real @p path is on this machine, or NULL: a part of this copy of bw, settings that a variable
 * has moved, or with @p removes a folder that holds a guarded file of the worktree @p root or of HOME.
 */
const char *guarded_place(scope *s, const char *path, bool removes, const char *root);

#endif
