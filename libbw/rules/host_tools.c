/* What a call of one of the host's other tools stands for. */
#include "base/canonical.h"
#include "rules/line.h"

#include <fnmatch.h>

struct line line_of_tool(scope *s, const struct policy *policy, const char *name, const char *input)
{
	struct step *step = NEW(s, struct step);
	struct line line = { 0 };
	strs words = { 0 }, kinds = { 0 };

	*step = (struct step){ .place.dir = ".", .program = name, .typed_in = ".", .may_write = true };
	/* The same arguments in another order are the same action. */
	const json_t *arguments =
	        input && policy->actions.len ? js_parse_foreign(s, input, strlen(input)) : NULL;

	strs_add_all(s, &words, LIST(name, arguments ? canonical(s, arguments) : input));
	EACH(custom, policy->actions)
		EACH(pattern, custom->tools) {
			/* Hosts put a server's name before its tools' names, each in its own way. */
			bool bare = str_ends(name, str_fmt(s, "__%s", *pattern));

			if (bare || fnmatch(*pattern, name, 0) == 0)
				strs_add_once(s, &kinds, custom->kind);
		}
	EACH(kind, kinds)
		PUSH(s, step->actions,
		     (struct stated_action){ *kind, ".", js_object(s, ""), .words = words });
	PUSH(s, line.steps, step);
	return line;
}
