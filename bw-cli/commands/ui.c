#include "command.h"
#include "ui/workspace.h"

static int run(const struct call *call)
{
	return workspace_run(call->repo);
}

const struct command ui_command = {
	.name = "ui",
	.summary = "Watch checks, tasks, changes, agents and review, live",
	.usage = "",
	.help = "The screen follows the work as it happens. From it you can run the checks, settle "
	        "an open action and approve a call. Press ? for the keys and q to quit.\n"
	        "\n"
	        "Exits 2 without a terminal.",
	.needs_repo = true,
	.run = run,
};
