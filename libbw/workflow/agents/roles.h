/* The focused agents that bw ships. Hosts name them `bw:map` or `bw-map`. */
#ifndef BW_WORKFLOW_ROLES_H
#define BW_WORKFLOW_ROLES_H

#include "base/str.h"

#define LENSES "risk resilience readability reliability"

/** "map", "implement", "verify" or "review"; NULL for any other type of agent. */
static inline const char *role_of(const char *agent_type)
{
	const char *name = str_or(str_after(agent_type, "bw:"), str_after(agent_type, "bw-"));

	if (str_among(str_after(name, "review-"), LENSES))
		return "review";
	return str_among(name, "map implement verify") ? name : NULL;
}

#endif
