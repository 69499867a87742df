/* The limits on the focused agents. A role is one that role_of() gives. */
#ifndef BW_WORKFLOW_ROLE_LIMITS_H
#define BW_WORKFLOW_ROLE_LIMITS_H

#include "workflow/core/work.h"

/** What the agent is told of its limits when it starts. */
const char *role_brief(work *w, const char *role);
/** Why it may not make this call, `{ agentType, paths, actions, edit, commands, tool, reshapes }`, or NULL.
 */
const char *role_refusal(work *w, const char *role, const json_t *call);
/** What it changed beyond its limits between two trees, as a report to its parent, or NULL. */
const char *role_breach(work *w, const char *role, const char *agent, const char *from, const char *to);

#endif
