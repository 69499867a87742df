#include "views/effects.h"

#include "command.h"
#include "views/parts.h"

enum { INDENT = 6 };

void view_action(const json_t *action)
{
	put(PLAIN, "  ");
	put_mark(WARN);
	put(STRONG, "%.*s  %s  ", SHORT(text_at(action, "id")), text_at(action, "kind"));
	put(WARN, "%s  ", text_at(action, "status"));
	put(FAINT, "%s, ", text_at(action, "host"));
	put_age(text_at(action, "at"));
	end_line();
	say(PLAIN, "%*s%s", INDENT, "", text_at(action, "command"));
	say_lines(FAINT, INDENT, text_at(action, "detail"));
	if (true_at(action, "blocking"))
		say(WARN, "%*sIt holds back every other side effect.", INDENT, "");
}

void view_settle_step(const json_t *action)
{
	say(TYPED, "  bw reconcile %.*s --outcome success|failed --note 'how you know'",
	    SHORT(text_at(action, "id")));
}
