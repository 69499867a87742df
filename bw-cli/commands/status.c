#include "views/status.h"
#include "command.h"
#include "document.h"
#include "output.h"

static int run(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_repo_status(&r.json, call->repo, &r.err);
	return report_reply(call->json, &r, view_status);
}

const struct command status_command = {
	.name = "status",
	.summary = "Show what is fresh, what is open and what to do next",
	.usage = "[--json]",
	.help = "Runs no check and asks no remote. It also works when the policy is invalid or "
	        "the ledger is damaged, and says so.\n"
	        "\n"
	        "Exits 0 whatever it finds. In a script, use `bw check-completion`.",
	.json = true,
	.needs_repo = true,
	.run = run,
};
