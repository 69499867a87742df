#include "command.h"
#include "views/parts.h"

static void view(const json_t *approval)
{
	say(PLAIN, "%s may run once: %s", text_at(approval, "id"), text_at(approval, "command"));
	say(PLAIN, "Tell the agent to try it again.");
}

static int run(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_effects_approve(&r.json, call->repo, call->args[0], &r.err);
	return report_reply(call->json, &r, view);
}

const struct command approve_command = {
	.name = "approve",
	.summary = "Admit, once, a call that its host could not ask you about",
	.usage = "[--json] ID",
	.help = "Where a host cannot ask you, the gate refuses the call and gives it an ID. "
	        "`bw status` lists those that wait. A unique prefix is enough.\n"
	        "\n"
	        "Exits 2 if there is no such request.",
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run,
};
