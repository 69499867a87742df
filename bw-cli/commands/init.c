#include "command.h"
#include "views/parts.h"

static void view(const json_t *written)
{
	const json_t *checks = member(written, "checks");
	const char *required = texts_joined(member(written, "require"), ", ");

	say(PLAIN, "Wrote " BW_POLICY_PATH);
	EACH_JSON(check, checks) {
		if (!check_at)
			heading("Checks");
		put(STRONG, "  %-*s  ", kind_width(checks), text_at(check, "kind"));
		put(TYPED, "%s", text_at(check, "run"));
		say(FAINT, "  from %s", text_at(check, "foundIn"));
	}
	end_line();
	if (*required)
		say(PLAIN, "Required before an agent may finish: %s.", required);
	else
		say_lines(WARN, 0,
		          "No test command was found, so no check is required. To require one, add it to "
		          "evidence.kinds and completion.require in the policy.");
	say(PLAIN, "Every side effect, such as a push, asks you first.");

	heading("Next");
	say_step("bw install", "put the gate into your coding agent");
	if (*required)
		say_step("bw check", "run the required checks");
	say_step("bw policy", "see the rules; edit and commit the file");
}

int run_init(const struct call *call)
{
	struct json_reply reply = { 0 };
	bool exists = bw_policy_init(&reply.json, call->repo, &reply.err) == BW_EEXISTS;
	int code = report_answer(call, answer_in(&reply), view);

	return exists ? EXIT_USAGE : code;
}
