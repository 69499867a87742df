#include "lines.h"

const char *with_double_quotes(scope *s, const char *json)
{
	char *copy = str_copy(s, json);

	for (char *c = copy; (c = strchr(c, '\''));)
		*c = '"';
	return copy;
}

static const char *alias(scope *s, const char *dir, const char *name, void *arg)
{
	static const struct row aliases[] = {
		{ "p", "push" },        { "up", "p -u origin" }, { "ship", "!git add -A && git push" },
		{ "st", "status -sb" }, { "loop", "loop" },
	};

	(void)s, (void)dir, (void)arg;
	EACH_ROW(row, aliases)
		if (str_eq(row->given, name))
			return row->want;
	return NULL;
}

struct line line_under(scope *s, const char *policy, const char *text)
{
	const char *json = with_double_quotes(s, str_or(policy, "{}"));
	struct policy *parsed;

	if (policy_parse(&parsed, s, json, strlen(json)) < 0)
		return (struct line){ .opaque = s->message };
	return line_read(s, parsed, text, strlen(text), alias, NULL);
}

const char *line_summary(scope *s, struct line line)
{
	strs found = { 0 };

	EACH(step, line.steps) {
		EACH(action, (*step)->actions)
			PUSH(s, found, action->kind);
		EACH(check, (*step)->checks)
			if ((*step)->place.exit_masking == SH_DECIDES && !(*step)->nested && !check->inexact)
				PUSH(s, found, check->kind);
	}
	if (line.opaque)
		PUSH(s, found, line.over_limit ? "over-limit" : "opaque");
	return strs_join(s, &found, " ");
}

const char *summary(scope *s, const char *given)
{
	return line_summary(s, line_under(s, NULL, given));
}

const char *single_quoted(scope *s, const char *text)
{
	char *copy = str_copy(s, text);

	for (char *c = copy; c && (c = strchr(c, '"'));)
		*c = '\'';
	return copy;
}
