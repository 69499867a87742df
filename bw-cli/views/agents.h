#ifndef CLI_VIEWS_AGENTS_H
#define CLI_VIEWS_AGENTS_H

#include "document.h"

view_fn view_agents;

#endif
