#include "views/agents.h"
#include "command.h"

#include <bw/workflow.h>

int run_agents(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_agents(&reply.json, call->repo, &reply.err);
	return report_reply(call->json, &reply, view_agents);
}
