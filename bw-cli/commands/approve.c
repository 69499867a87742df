#include "command.h"
#include "views/parts.h"

static void view(const json_t *approval)
{
	say(PLAIN, "%s may run once: %s", text_at(approval, "id"), text_at(approval, "command"));
	say(PLAIN, "Tell the agent to try it again.");
}

int run_approve(const struct call *call)
{
	return report_answer(call, ASK(bw_effects_approve, call->repo, call->args[0]), view);
}
