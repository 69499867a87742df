#include "command.h"
#include "views/parts.h"

static void view(const json_t *action)
{
	say(PLAIN, "%s %s may run once more: %s", text_at(action, "id"), text_at(action, "kind"),
	    text_at(action, "command"));
}

int run_again(const struct call *call)
{
	bw_effects *effects;
	bw_error *err = NULL;

	if (bw_effects_again(&effects, call->repo, call->args[0], &err))
		return fail_with(err);
	return report_answer(call, json_array_get(take_effects(effects), 0), view);
}
