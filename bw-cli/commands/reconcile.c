#include "command.h"
#include "terminal.h"
#include "views/effects.h"
#include "views/parts.h"

static bool is_open(const json_t *action)
{
	return !text_is(action, "status", "success") && !text_is(action, "status", "failed");
}

static void say_outcome(const json_t *action)
{
	put(PLAIN, "%s %s: ", text_at(action, "id"), text_at(action, "kind"));
	put(is_open(action) ? WARN : STRONG, "%s", text_at(action, "status"));
	if (*text_at(action, "detail"))
		put(PLAIN, " (%s)", text_at(action, "detail"));
	end_line();
}

/* Record a person's word, and replace the contents of @action with what holds now. */
static int settle(json_t *action, const struct call *call, const char *id, bw_outcome outcome,
                  const char *how)
{
	bw_effects *effects;
	bw_error *err = NULL;

	if (bw_effects_settle(&effects, call->repo, id, outcome, how, &err))
		return fail_with(err);
	if (json_object_update(action, json_array_get(take_effects(effects), 0)))
		scope_out_of_memory(call->s);
	if (!call->json)
		say(PLAIN, "%s reconciled as %s", text_at(action, "id"), text_at(action, "status"));
	return EXIT_OK;
}

/* BW_OUTCOME_UNKNOWN if the person skips the question. */
static bw_outcome ask_outcome(void)
{
	for (;;) {
		const char *answer = prompt("Did it happen? [yes/no/Skip]");

		if (answer_is(answer, "yes"))
			return BW_OUTCOME_SUCCESS;
		if (answer_is(answer, "no"))
			return BW_OUTCOME_FAILED;
		if (!answer || !*answer || answer_is(answer, "skip"))
			return BW_OUTCOME_UNKNOWN;
	}
}

static int ask_about(json_t *action, const struct call *call)
{
	const char *how;

	end_line();
	view_action(action);
	bw_outcome outcome = ask_outcome();

	if (outcome == BW_OUTCOME_UNKNOWN)
		return EXIT_OK;
	do
		how = prompt("How do you know?");
	while (how && !*how);
	return how ? settle(action, call, text_at(action, "id"), outcome, how) : EXIT_OK;
}

static int report_open_actions(const struct call *call, json_t *actions)
{
	bool settled = true;

	EACH_JSON(action, actions) {
		if (is_open(action) && !call->json) {
			if (settled)
				heading("Still open. Once you know what happened, run "
				        "`bw reconcile --ask`, or:");
			view_settle_step(action);
		}
		settled &= !is_open(action);
	}
	if (call->json)
		print_json(js_object(call->s, "ok:b actions:o", settled, actions));
	else if (!json_array_size(actions))
		say(PLAIN, "No open actions.");
	return settled ? EXIT_OK : EXIT_NO;
}

static int reconcile_all(const struct call *call)
{
	bw_effects *effects;
	bw_error *err = NULL;

	progress("Asking git, gh and npm...");
	int code = bw_effects_reconcile(&effects, call->repo, &err);

	progress_done();
	if (code)
		return fail_with(err);
	json_t *actions = take_effects(effects);

	EACH_JSON(action, actions)
		if (!call->json && !(option(call, "ask") && is_open(action)))
			say_outcome(action);
	EACH_JSON(action, actions)
		if (option(call, "ask") && is_open(action) && !feof(stdin) &&
		    (code = ask_about(action, call)))
			return code;
	return report_open_actions(call, actions);
}

static int reconcile_one(const struct call *call)
{
	const char *outcome = option(call, "outcome"), *how = option(call, "note");
	bool happened = str_eq(outcome, "success");

	if (!happened && !str_eq(outcome, "failed"))
		return complain(EXIT_NO,
		                "add --outcome success if it happened, or --outcome failed if it did not.");
	if (!how || !how[strspn(how, " \t\n")])
		return complain(EXIT_NO,
		                "add --note to say how you know, such as --note 'saw it on the remote'.");
	json_t *actions = parse_answer("[{}]");
	int code = settle(json_array_get(actions, 0), call, call->args[0],
	                  happened ? BW_OUTCOME_SUCCESS : BW_OUTCOME_FAILED, how);

	return code ? code : report_open_actions(call, actions);
}

int run_reconcile(const struct call *call)
{
	if (option(call, "ask") && (call->arg_count || call->json))
		return usage_error(call, "--ask goes with neither an ID nor --json.");
	if (call->arg_count)
		return reconcile_one(call);
	if (option(call, "outcome") || option(call, "note"))
		return usage_error(call, "the ID of the action is missing. `bw status` lists the open ones.");
	return reconcile_all(call);
}
