#include "line.h"
#include "views/parts.h"

enum { INDENT = 9 };

static const struct {
	const char *role, *meaning;
} roles[] = {
	{ "action", "side effect" },
	{ "check", "check" },
	{ "opaque", "cannot be read" },
	{ "read-only", "writes no file" },
	{ "other", "neither a check nor a known side effect" },
};

static void draw_command(const json_t *command)
{
	const char *kinds = texts_joined(member(command, "kinds"), ", ");
	const char *meaning = text_at(command, "role");

	EACH_ROW(row, roles)
		if (text_is(command, "role", row->role))
			meaning = row->meaning;
	put(decision_style(text_at(command, "decision")), "  %-5s  ", text_at(command, "decision"));
	say(STRONG, "%s", text_at(command, "command"));
	put(PLAIN, "%*s%s%s%s", INDENT, "", meaning, *kinds ? ": " : "", kinds);
	if (member(command, "rule"))
		put(FAINT, "  (rule: %s)", text_at(command, "rule"));
	end_line();
	say_lines(PLAIN, INDENT, text_at(command, "note"));
}

static void view(const json_t *reading)
{
	const char *checks = texts_joined(member(reading, "checks"), ", ");
	bool watchable = false;

	EACH_JSON(command, member(reading, "commands")) {
		draw_command(command);
		watchable |= true_at(command, "watched");
	}
	if (json_array_size(member(reading, "commands")))
		end_line();
	put(STRONG, "Verdict: ");
	say(decision_style(text_at(reading, "decision")), "%s", text_at(reading, "decision"));
	EACH_JSON(reason, member(reading, "reasons"))
		say_lines(PLAIN, 2, json_string_value(reason));
	if (*checks)
		say(PLAIN, "If the line exits 0, it counts as: %s", checks);
	EACH_JSON(advice, member(reading, "advice"))
		say_lines(WARN, 0, json_string_value(advice));
	if (watchable && json_array_size(member(reading, "advice")))
		say(PLAIN, "Where checks are watched, a pipe or a later command is no obstacle. `bw doctor` "
		           "says where.");
}

int run_explain(const struct call *call)
{
	return judge_line(call, view);
}
