#include "views/agents.h"
#include "command.h"

#include <bw/workflow.h>

int run_agents(const struct call *call)
{
	return report_answer(call, ASK(bw_agents, call->repo), view_agents);
}
