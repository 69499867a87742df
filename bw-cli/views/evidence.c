#include "views/evidence.h"

#include "command.h"
#include "views/parts.h"

enum { MOST_FILES = 5, UNDER_THE_KIND = 4 };

static void list_changed(const json_t *result, int indent)
{
	long long left = number_at(result, "changedCount");

	EACH_JSON(path, member(result, "changed")) {
		if (path_at >= MOST_FILES && left > 1)
			break;
		say(FAINT, "%*s%s", indent, "", json_string_value(path));
		left--;
	}
	if (left > 0)
		say(FAINT, "%*sand %lld more", indent, "", left);
}

void view_why_not_fresh(const json_t *result, int indent)
{
	say_lines(PLAIN, indent, text_at(result, "reason"));
	list_changed(result, indent + 2);
}

void view_result(const json_t *result, int indent, int width)
{
	enum style style = text_is(result, "status", "fresh") ? GOOD : BAD;

	put(PLAIN, "%*s", indent, "");
	put_mark(style);
	put(STRONG, "%-*s  ", width, text_at(result, "kind"));
	put(style, "%s", text_at(result, "status"));
	if (member(result, "counts"))
		put(true_at(result, "partial") ? WARN : PLAIN, "  %s", text_at(result, "counts"));
	if (member(result, "evidence.command")) {
		put(PLAIN, "  %s  ", text_at(result, "evidence.command"));
		put_age(text_at(result, "evidence.at"));
	}
	end_line();
	view_why_not_fresh(result, indent + UNDER_THE_KIND);
	EACH_JSON(caveat, member(result, "caveats"))
		say_lines(caveat_style(caveat), indent + UNDER_THE_KIND, text_at(caveat, "text"));
}

void view_results(const json_t *evidence, int indent)
{
	const json_t *results = member(evidence, "results");

	EACH_JSON(result, results)
		view_result(result, indent, kind_width(results));
	if (!json_array_size(results) && !member(evidence, "reason"))
		say(PLAIN, "%*sNo check is required.", indent, "");
}

void view_evidence_steps(const json_t *evidence)
{
	json_t *runnable = js_array(command_scope);

	EACH_JSON(result, member(evidence, "results"))
		if (!text_is(result, "status", "fresh") && member(result, "run"))
			js_add(command_scope, runnable, member(result, "kind"));
	if (json_array_size(runnable)) {
		const char *kinds = texts_joined(runnable, ", ");
		const char *purpose = str_fmt(command_scope, "run %s", kinds);

		say_step("bw check", purpose);
	}
	EACH_JSON(result, member(evidence, "results")) {
		if (text_is(result, "status", "fresh") || member(result, "run"))
			continue;
		/* The agent's runs are seen by the hooks; a person's count only through `bw run`. */
		const char *command =
		        str_fmt(command_scope, "bw run --kind %s -- COMMAND", text_at(result, "kind"));
		const char *purpose =
		        member(result, "next")
		                ? str_fmt(command_scope, "or have the agent run: %s", text_at(result, "next"))
		                : "the policy names no command for it";

		say_step(command, purpose);
	}
}

void view_evidence_fault(const json_t *evidence)
{
	say_lines(BAD, 0, text_at(evidence, "reason"));
}
