#include "views/sdd.h"

#include "views/parts.h"
#include "views/task.h"

static void draw_verdict(const json_t *state)
{
	bool passed = true_at(state, "passed");

	end_line();
	put_mark(passed ? GOOD : BAD);
	say(PLAIN, "Verification %s. The report is %s.", passed ? "passed" : "failed",
	    text_at(state, "report"));
	EACH_JSON(problem, member(state, "problems"))
		say_lines(PLAIN, 2, json_string_value(problem));
}

void view_sdd(const json_t *state)
{
	size_t folder = strlen(text_at(state, "path")) + 1;

	if (!member(state, "next")) {
		say(PLAIN, "%s is archived, in %s.", text_at(state, "change"), text_at(state, "path"));
		return;
	}
	put(STRONG, "%s", text_at(state, "change"));
	say(FAINT, "  %s", text_at(state, "path"));
	EACH_JSON(artifact, member(state, "artifacts")) {
		put(PLAIN, "  ");
		put_mark(true_at(artifact, "ready") ? GOOD : FAINT);
		put(PLAIN, "%-10s", text_at(artifact, "phase"));
		say(FAINT, "%s", text_at(artifact, "path") + folder);
	}
	if (json_array_size(member(state, "tasks")))
		heading("Tasks");
	view_tasks(member(state, "tasks"));
	if (member(state, "passed"))
		draw_verdict(state);
	end_line();
	say(STRONG, "Next: %s", text_at(state, "next"));
	say_lines(PLAIN, 2, text_at(state, "advice"));
}
