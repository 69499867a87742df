/* The limits on the focused agents. A role is one that role_of() gives. */
#ifndef BW_WORKFLOW_ROLE_LIMITS_H
#define BW_WORKFLOW_ROLE_LIMITS_H

#include "workflow/core/work.h"

/** What the agent is told of its limits when it starts. If it lacks a scope, its @p parent is told. */
const char *role_brief(work *w, const char *role, const char *parent);
/** Why it may not make a call, `{ agentType, paths, actions, edit, commands, tool, input, reshapes }`. */
const char *role_refusal(work *w, const char *role, const json_t *call);
/** What it changed beyond its limits in a run, `{ session, agent, startTree, tree }`, or NULL. */
const char *role_breach(work *w, const char *role, const json_t *run);

#endif
