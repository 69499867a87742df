#include "command.h"
#include "terminal.h"
#include "views/parts.h"
#include "views/policy.h"

#include <unistd.h>

static void view_checks(const json_t *written)
{
	const json_t *checks = member(written, "checks");

	EACH_JSON(check, checks) {
		if (!check_at)
			heading("Checks");
		put(STRONG, "  %-*s  ", kind_width(checks), text_at(check, "kind"));
		put(TYPED, "%s", text_at(check, "run"));
		say(FAINT, "  from %s%s", text_at(check, "foundIn"),
		    true_at(check, "inCi") ? ", and CI runs it" : "");
		EACH_JSON(program, member(check, "missing")) {
			put(PLAIN, "    ");
			put_mark(WARN);
			say(WARN, "%s was not found. Install it, or change the command in the policy.",
			    value_text(program));
		}
	}
	end_line();
	EACH_JSON(skipped, member(written, "skipped"))
		say_lines(PLAIN, 0,
		          str_fmt(command_scope, "Left out `%s`, because it %s.", text_at(skipped, "run"),
		                  text_at(skipped, "reason")));
}

static void view(const json_t *written)
{
	const char *required = texts_joined(member(written, "require"), ", ");
	const char *ignored = texts_joined(member(written, "ignore"), ", ");

	say(PLAIN, "Wrote " BW_POLICY_PATH);
	view_checks(written);
	if (*required)
		say(PLAIN, "Required before an agent may finish: %s.", required);
	else
		say_lines(WARN, 0,
		          "No test command was found, so no check is required. To require one, add it to "
		          "evidence.kinds and completion.require in the policy.");
	if (*ignored)
		say_lines(PLAIN, 0, str_fmt(command_scope, "Changes to these need no new run: %s", ignored));
	view_first_rules(written, 0);
}

/* The command of the required check, if it can run here. */
static const char *required_command(const json_t *written)
{
	EACH_JSON(check, member(written, "checks"))
		if (text_is(check, "kind", texts_joined(member(written, "require"), " ")) &&
		    !json_array_size(member(check, "missing")))
			return text_at(check, "run");
	return NULL;
}

static bool person_wants_a_run(const char *command)
{
	if (!command || !is_terminal(stdout) || !is_terminal(stderr) || !isatty(STDIN_FILENO))
		return false;
	end_line();
	const char *answer = prompt(str_fmt(command_scope, "Run `%s` now? [Yes/no]", command));

	return answer && (!*answer || answer_is(answer, "yes"));
}

static void go_on(const struct call *call, const json_t *written)
{
	struct call check = { .s = call->s, .repo = call->repo };
	bool passed = person_wants_a_run(required_command(written)) &&
	              call_parse(&check, LIST("check")) == EXIT_OK && run_check(&check) == EXIT_OK;

	heading("Next");
	say_step("bw install", "put the gate into your coding agent");
	if (!passed && json_array_size(member(written, "require")))
		say_step("bw check", "run the required checks");
	say_step("bw policy", "see the rules; edit and commit the file");
}

int run_init(const struct call *call)
{
	struct json_reply reply = { 0 };
	bool exists = bw_policy_init(&reply.json, call->repo, &reply.err) == BW_EEXISTS;
	const json_t *written = answer_in(&reply);
	int code = report_answer(call, written, view);

	if (written && !call->json)
		go_on(call, written);
	return exists ? EXIT_USAGE : code;
}
