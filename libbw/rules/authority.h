/* What is the person's to change, not the agent's. */
#ifndef BW_RULES_AUTHORITY_H
#define BW_RULES_AUTHORITY_H

#include "base/str.h"

/** What a clean path is by its name alone, such as "the policy", or NULL if the agent may write it. */
const char *guarded_name(const char *path);
/** Those names, relative to a worktree or a home directory; NULL past the last. */
const char *guarded_at(size_t index);

#endif
