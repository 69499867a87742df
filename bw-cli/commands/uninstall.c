#include "command.h"
#include "hosts/host.h"

static int run(const struct call *call)
{
	int code = EXIT_OK;

	if (call->arg_count) {
		const struct host *host = host_named(call->args[0]);

		return host ? host->uninstall(call->repo) : EXIT_USAGE;
	}
	for (size_t i = 0; hosts[i]; i++)
		if (hosts[i]->uninstall(call->repo))
			code = EXIT_NO;
	return code;
}

const struct command uninstall_command = {
	.name = "uninstall",
	.summary = "Take the gate out of a coding agent, for this repository",
	.usage = "[HOST]",
	.help = "Without HOST, takes it out of every agent. The policy and the ledger are kept.",
	.max_args = 1,
	.needs_repo = true,
	.run = run,
};
