#include "views/policy.h"

#include "command.h"
#include "views/parts.h"

static void say_list(int indent, const char *label, const json_t *texts, const char *separator)
{
	const char *list = texts_joined(texts, separator);
	const char *line = str_fmt(command_scope, "%s %s", label, list);

	if (*list)
		say_lines(FAINT, indent, line);
}

static void say_commands(const char *label, const json_t *prefixes)
{
	json_t *commands = js_array(command_scope);

	EACH_JSON(words, prefixes)
		js_add(command_scope, commands,
		       js_text(command_scope, str_fmt(command_scope, "`%s`", texts_joined(words, " "))));
	say_list(6, label, commands, ", ");
}

static void draw_check(const json_t *check, int width)
{
	bool required = true_at(check, "required");

	put(STRONG, "  %-*s  ", width, text_at(check, "kind"));
	put(required ? PLAIN : FAINT, "%s", required ? "required" : "optional");
	if (member(check, "run"))
		put(TYPED, "  %s", text_at(check, "run"));
	if (member(check, "cwd") && !text_is(check, "cwd", "."))
		put(PLAIN, "  in %s", text_at(check, "cwd"));
	if (member(check, "timeout"))
		put(PLAIN, "  within %llds", (long long)json_integer_value(member(check, "timeout")));
	end_line();
	say_commands(true_at(check, "exact")     ? "counts only"
	             : true_at(check, "builtin") ? "counts the usual runners, and"
	                                         : "counts",
	             member(check, "argv"));
	say_list(6, "depends only on", member(check, "scope"), ", ");
}

static void draw_rule(const char *name, const json_t *rule, int width)
{
	put(STRONG, "  %-*s  ", width, name);
	put(decision_style(text_at(rule, "decision")), "%s", text_at(rule, "decision"));
	if (true_at(rule, "expired"))
		put(WARN, "  (%s expired at %s)", text_at(rule, "written"), text_at(rule, "expiresAt"));
	else if (member(rule, "expiresAt"))
		put(PLAIN, "  until %s", text_at(rule, "expiresAt"));
	else if (true_at(rule, "onlyRecorded"))
		put(FAINT, "  only recorded; name it in actions.rules to rule on it");
	else if (text_is(rule, "origin", "default"))
		put(FAINT, "  by default");
	end_line();
	say_commands("matches", member(rule, "argv"));
	say_list(6, "matches the tools", member(rule, "tools"), ", ");
}

void view_policy(const json_t *policy)
{
	const json_t *checks = member(policy, "checks"), *actions = member(policy, "actions");

	if (member(policy, "error")) {
		say_lines(BAD, 0, text_at(policy, "error"));
		say(PLAIN, "Every side effect is denied until " BW_POLICY_PATH " is corrected.");
		return;
	}
	if (text_is(policy, "source", "default")) {
		say(PLAIN, "There is no policy, so the defaults apply. `bw init` writes one.");
	} else {
		put_mark(GOOD);
		say(PLAIN, "%s is valid.", text_at(policy, "source"));
	}
	if (true_at(policy, "vanished"))
		say_lines(WARN, 0, BW_POLICY_PATH " has vanished. Its last required checks still apply.");

	heading("Checks");
	EACH_JSON(check, checks)
		draw_check(check, kind_width(checks));
	say_list(2, "Never made stale by", member(policy, "ignore"), ", ");

	heading("Side effects");
	EACH_JSON(action, actions)
		draw_rule(text_at(action, "kind"), action, kind_width(actions));

	heading("Lines that cannot be read, such as eval or a nested shell");
	draw_rule("opaque", member(policy, "opaque"), kind_width(actions));
}
