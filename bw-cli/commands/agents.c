#include "views/agents.h"
#include "command.h"
#include "output.h"

#include <bw/workflow.h>

static int run(const struct call *call)
{
	AUTO(free_bw_text) char *json = NULL;
	bw_error *err = NULL;

	if (bw_agents(&json, call->repo, &err))
		return fail_with(err);
	json_auto_t *agents = document(json);

	report(call->json, agents, view_agents);
	return EXIT_OK;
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
