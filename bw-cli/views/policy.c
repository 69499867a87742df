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
	if (true_at(check, "whole"))
		say_lines(FAINT, 6, "only a whole run counts");
	if (json_is_false(member(check, "summary")))
		say_lines(FAINT, 6, "its exit code alone decides");
	say_commands(true_at(check, "exact")     ? "counts only"
	             : true_at(check, "builtin") ? "counts the usual runners, and"
	                                         : "counts",
	             member(check, "argv"));
	say_list(6, "depends only on", member(check, "scope"), ", ");
}

/* As in: deny when branch main or release/x and force; otherwise */
static void draw_case(const json_t *each, int width)
{
	const char *key, *joint = " when";
	json_t *value, *word;
	size_t i;

	put(decision_style(text_at(each, "decision")), "%s", text_at(each, "decision"));
	json_object_foreach((json_t *)member(each, "when"), key, value) {
		put(PLAIN, "%s %s%s", joint, json_is_false(value) ? "not " : "", key);
		json_array_foreach(value, i, word)
			put(PLAIN, "%s%s", i ? " or " : " ", json_string_value(word));
		joint = " and";
	}
	if (member(each, "expiresAt"))
		put(PLAIN, "  until %s", text_at(each, "expiresAt"));
	end_line();
	put(PLAIN, "  %-*s  ", width, "");
}

static void draw_rule(const char *name, const json_t *rule, int width)
{
	const json_t *cases = member(rule, "cases");

	put(STRONG, "  %-*s  ", width, name);
	for (size_t i = 0; i < json_array_size(cases); i++)
		draw_case(json_array_get(cases, i), width);
	if (json_array_size(cases))
		put(PLAIN, "otherwise ");
	put(decision_style(text_at(rule, "decision")), "%s", text_at(rule, "decision"));
	if (true_at(rule, "expired"))
		put(WARN, "  (%s expired at %s)", text_at(rule, "written"), text_at(rule, "expiresAt"));
	else if (member(rule, "expiresAt"))
		put(PLAIN, "  until %s", text_at(rule, "expiresAt"));
	else if (true_at(rule, "onlyRecorded"))
		put(FAINT, "  only recorded; name it in actions.rules to rule on it");
	else if (text_is(rule, "origin", "default"))
		put(FAINT, "  by default");
	if (member(rule, "shared"))
		put(PLAIN, "  once across clones, through %s", text_at(rule, "shared"));
	if (json_is_false(member(rule, "once")))
		put(FAINT, "  a plain rule, with no record");
	end_line();
	say_commands("matches", member(rule, "argv"));
	say_list(6, "with any of", member(rule, "anyOf"), ", ");
	say_list(6, "matches the tools", member(rule, "tools"), ", ");
}

static const char *caveats_meaning(const json_t *policy)
{
	return text_is(policy, "caveats", "report")   ? "is only reported to you"
	       : text_is(policy, "caveats", "refuse") ? "takes the pass away"
	                                              : "sends the agent back once";
}

/* An upgrade never makes a policy stricter by itself, so say what is there to be had. */
static void draw_gains(const json_t *policy)
{
	strs partial = { 0 }, unruled = { 0 };

	EACH_JSON(check, member(policy, "checks"))
		if (true_at(check, "required") && !true_at(check, "whole") && !true_at(check, "exact"))
			PUSH(command_scope, partial, text_at(check, "kind"));
	EACH_JSON(action, member(policy, "actions"))
		if (true_at(action, "onlyRecorded"))
			PUSH(command_scope, unruled, text_at(action, "kind"));
	if (text_is(policy, "source", "default") || (!partial.len && !unruled.len))
		return;
	heading("What this policy could gain");
	if (partial.len)
		say_lines(PLAIN, 2,
		          str_fmt(command_scope,
		                  "A run of one file counts for all of %s. To prevent that, give the check a "
		                  "\"run\" and \"whole\": true.",
		                  strs_join(command_scope, &partial, ", ")));
	if (unruled.len)
		say_lines(PLAIN, 2,
		          str_fmt(command_scope, "Nobody is asked before %s. Name them in actions.rules.",
		                  strs_join(command_scope, &unruled, ", ")));
	if (!json_array_size(member(policy, "protect")))
		say_lines(PLAIN, 2,
		          "\"protect\" can keep the agent from writing paths such as your CI or acceptance "
		          "tests.");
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
	say(FAINT, "  A serious caveat %s (%s)", caveats_meaning(policy), text_at(policy, "caveats"));
	if (json_array_size(member(policy, "protect"))) {
		heading("Paths that the agent may not write");
		say_lines(PLAIN, 2, texts_joined(member(policy, "protect"), ", "));
	}

	heading("Side effects");
	EACH_JSON(action, actions)
		draw_rule(text_at(action, "kind"), action, kind_width(actions));

	heading("Lines that cannot be read, such as eval or a nested shell");
	draw_rule("opaque", member(policy, "opaque"), kind_width(actions));
	draw_gains(policy);
}

void view_first_rules(const json_t *written, int indent)
{
	say_lines(PLAIN, indent,
	          str_fmt(command_scope, "An agent may push to origin without asking, except to %s.",
	                  texts_joined(member(written, "mainBranches"), " or ")));
	say_lines(PLAIN, indent, "A push that forces, deletes, sends tags or skips hooks asks you first.");
	say_lines(PLAIN, indent, "So does every other side effect, such as a merge or a deploy.");
}
