#include "command.h"
#include "views/parts.h"

static void view(const json_t *answer)
{
	if (!true_at(answer, "accepted")) {
		say(PLAIN, "There is nothing to accept.");
		return;
	}
	say(PLAIN, "Accepted:");
	EACH_JSON(caveat, member(answer, "caveats"))
		say_lines(PLAIN, 2,
		          str_fmt(command_scope, "%s: %s", text_at(caveat, "kind"), text_at(caveat, "text")));
	EACH_JSON(loss, member(answer, "lost"))
		say_lines(PLAIN, 2,
		          str_fmt(command_scope, "lost work: %s (`bw undo %s` can still bring it back)",
		                  texts_joined(member(loss, "paths"), ", "), text_at(loss, "point")));
	EACH_JSON(change, member(answer, "policy"))
		say_lines(PLAIN, 2, str_fmt(command_scope, "policy: %s", json_string_value(change)));
}

int run_accept(const struct call *call)
{
	return report_answer(call, ASK(bw_repo_accept, call->repo, 1), view);
}
