#include "views/status.h"
#include "command.h"
#include "document.h"
#include "output.h"

static int run(const struct call *call)
{
	AUTO(free_bw_text) char *json = NULL;
	bw_error *err = NULL;

	if (bw_repo_status(&json, call->repo, &err))
		return fail_with(err);
	json_auto_t *status = document(json);

	report(call->json, status, view_status);
	return EXIT_OK;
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
