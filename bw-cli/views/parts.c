#include "views/parts.h"

#include "base/clock.h"

enum { SHORT_ID = 8, ID_PREFIX = 4 };

int short_length(const char *id)
{
	int len = (int)strnlen(id, ID_PREFIX) == ID_PREFIX && id[ID_PREFIX - 1] == '_' ? ID_PREFIX : 0;

	return (int)strnlen(id, (size_t)len + SHORT_ID);
}

void heading(const char *title)
{
	end_line();
	say(STRONG, "%s", title);
}

void put_age(const char *at)
{
	static const struct {
		const char *name;
		long long ms;
	} units[] = { { "day", DAY }, { "hour", HOUR }, { "minute", MINUTE } };
	int64_t then;

	if (!clock_parse(&then, at)) {
		put(FAINT, "at an unknown time");
		return;
	}
	EACH_ROW(unit, units) {
		long long count = (clock_now() - then) / unit->ms;

		if (count > 0) {
			put(FAINT, "%lld %s%s ago", count, unit->name, plural(count));
			return;
		}
	}
	put(FAINT, "just now");
}

void say_step(const char *command, const char *purpose)
{
	/* As a shell comment, the purpose does no harm when the whole line is pasted. */
	put(TYPED, "  %-24s", command);
	say(FAINT, "  # %s", purpose);
}

int text_width(const json_t *items, const char *key)
{
	size_t widest = 0;

	EACH_JSON(item, items) {
		size_t len = strlen(text_at(item, key));

		widest = len > widest ? len : widest;
	}
	return (int)widest;
}

int kind_width(const json_t *items)
{
	return text_width(items, "kind");
}

enum style decision_style(const char *decision)
{
	return !strcmp(decision, "allow") ? GOOD : !strcmp(decision, "ask") ? WARN : BAD;
}

enum style outcome_style(const char *outcome)
{
	return !strcmp(outcome, "success") ? GOOD : !strcmp(outcome, "failed") ? BAD : WARN;
}

enum style caveat_style(const json_t *caveat)
{
	return true_at(caveat, "serious") ? BAD : WARN;
}
