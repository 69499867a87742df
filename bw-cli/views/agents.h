#ifndef CLI_VIEWS_AGENTS_H
#define CLI_VIEWS_AGENTS_H

#include "document.h"
#include "output.h"

view_fn view_agents;

/* For the state of a session or a subagent. */
enum style agent_style(const json_t *entry);

#endif
