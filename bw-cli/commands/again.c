#include "command.h"
#include "views/parts.h"

static void view(const json_t *action)
{
	say(PLAIN, "%s %s may run once more: %s", text_at(action, "id"), text_at(action, "kind"),
	    text_at(action, "command"));
}

static int run(const struct call *call)
{
	bw_effects *effects;
	bw_error *err = NULL;

	if (bw_effects_again(&effects, call->repo, call->args[0], &err))
		return fail_with(err);
	json_auto_t *actions = take_effects(effects);

	report(call->json, json_array_get(actions, 0), view);
	return EXIT_OK;
}

const struct command again_command = {
	.name = "again",
	.summary = "Permit one repeat of a side effect that succeeded",
	.usage = "[--json] ID",
	.help = "The refusal of a repeat gives the ID, and so does `bw log --type action`. "
	        "A unique prefix is enough. The policy's rule for the action still applies.\n"
	        "\n"
	        "Exits 2 if there is no such action, or if it is open or failed.",
	.min_args = 1,
	.max_args = 1,
	.json = true,
	.needs_repo = true,
	.run = run,
};
