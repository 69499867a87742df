#include "views/tdd.h"

#include "command.h"
#include "views/parts.h"
#include "views/summary.h"

static void draw_settings(const json_t *tdd)
{
	put(STRONG, "TDD is %s", text_at(tdd, "mode"));
	if (!text_is(tdd, "source", "default"))
		put(PLAIN, ", from %s",
		    text_is(tdd, "source", "policy") ? "the policy" : text_at(tdd, "config"));
	if (text_is(tdd, "mode", "off")) {
		say(PLAIN, ". The required checks still apply.");
	} else {
		put(PLAIN, ". The runner is %s%s", text_at(tdd, "runner"),
		    member(tdd, "command") ? ": " : ".");
		say(TYPED, "%s", text_at(tdd, "command"));
	}
	say_lines(WARN, 0, text_at(tdd, "warning"));
}

static void draw_phases(const json_t *runs)
{
	int width = text_width(runs, "phase");

	heading("Phases");
	if (!json_array_size(runs))
		say(PLAIN, "  None yet. Write a test, and run it to see it fail.");
	EACH_JSON(run, runs) {
		put(phase_style(text_at(run, "phase")), "  %-*s", width, text_at(run, "phase"));
		put(PLAIN, "  %s  ", text_at(run, "command"));
		if (member(run, "tests"))
			put(PLAIN, "%lld passed, %lld failed  ", number_at(run, "tests.passed"),
			    number_at(run, "tests.failed"));
		put_age(text_at(run, "at"));
		end_line();
	}
}

void view_tdd(const json_t *tdd)
{
	draw_settings(tdd);
	if (text_is(tdd, "mode", "off"))
		return;
	draw_phases(member(tdd, "runs"));
	EACH_JSON(path, member(tdd, "untested")) {
		if (!path_at)
			heading("Changed with no failing test first");
		say(WARN, "  %s", json_string_value(path));
	}
	EACH_JSON(exemption, member(tdd, "exemptions")) {
		if (!exemption_at)
			heading("Exceptions in this turn");
		say_lines(PLAIN, 2, text_at(exemption, "why"));
	}
}

void view_tdd_exempted(const json_t *tdd)
{
	if (text_is(tdd, "mode", "off"))
		say(PLAIN, "TDD is off, so no change needs an exception.");
	else
		say(PLAIN, "Recorded for this turn. The person will see the reason when the turn ends.");
}
