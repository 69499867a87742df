#include "views/tdd.h"
#include "command.h"

#include <bw/workflow.h>

static int run_status(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_tdd_status(&r.json, call->repo, &r.err);
	return report_reply(call->json, &r, view_tdd);
}

static int run_exempt(const struct call *call)
{
	struct json_reply r = { 0 };

	if (!option(call, "why"))
		return usage_error(call, "--why is missing.");
	bw_tdd_exempt(&r.json, call->repo, option(call, "why"), &r.err);
	return report_reply(call->json, &r, view_tdd_exempted);
}

static const struct command status = {
	.name = "status",
	.summary = "Show the TDD settings and the phases so far",
	.usage = "[--json]",
	.help = "The phases come from the recorded runs of the test command, and from what changed between "
	        "them. Exits 0 whatever it finds.",
	.json = true,
	.needs_repo = true,
	.run = run_status,
};

static const struct command exempt = {
	.name = "exempt",
	.summary = "Excuse this turn's changes from the cycle",
	.usage = "[--json] --why TEXT",
	.help = "For a change that no failing test can come before, such as a pure refactor. "
	        "The person sees the reason when the turn ends. The required checks still apply.",
	.options = OPTIONS({ "why", "TEXT", "Why no test can come first" }),
	.json = true,
	.needs_repo = true,
	.run = run_exempt,
};

const struct command tdd_command = {
	.name = "tdd",
	.summary = "Follow test-first work through its recorded runs",
	.usage = "COMMAND [ARGUMENT...]",
	.help = "TDD is off until `tdd.mode` in the policy, or `strict_tdd` in "
	        "openspec/config.yaml, turns it on.",
	.subcommands = COMMANDS(&status, &exempt),
};
