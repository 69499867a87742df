#include "views/agents.h"
#include "command.h"

#include <bw/workflow.h>

static int run(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_agents(&reply.json, call->repo, &reply.err);
	return report_reply(call->json, &reply, view_agents);
}

const struct command agents_command = {
	.name = "agents",
	.summary = "Show recent sessions and their subagents as a tree",
	.usage = "[--json]",
	.help = "Covers every host and worktree of this repository. Each is running, completed, aborted or "
	        "lost. Lost means that it never reported an end, and its session or process is gone. What a "
	        "host did not report is shown as unknown.",
	.json = true,
	.needs_repo = true,
	.run = run,
};
