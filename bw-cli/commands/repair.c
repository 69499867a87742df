#include "command.h"
#include "terminal.h"
#include "views/parts.h"

#include <unistd.h>

static void view_damage(const json_t *repair)
{
	if (!true_at(repair, "needed")) {
		say(PLAIN, "The ledger is intact. There is nothing to repair.");
		return;
	}
	say_lines(BAD, 0, text_at(repair, "error"));
	end_line();
	say(PLAIN, "  Records that can be carried over:  %lld", number_at(repair, "carried"));
	say(PLAIN, "  Of those, altered since written:   %lld", number_at(repair, "altered"));
	say(PLAIN, "  Unreadable or missing:             %lld", number_at(repair, "lost"));
	EACH_JSON(action, member(repair, "atRisk")) {
		if (!action_at)
			heading("Side effects to check yourself");
		put(PLAIN, "  ");
		put_mark(WARN);
		put(STRONG, "%.*s  %s  ", SHORT(text_at(action, "id")), text_at(action, "kind"));
		say(PLAIN, "%s", text_at(action, "command"));
		say_lines(FAINT, 6, text_at(action, "why"));
	}
	if (number_at(repair, "lost")) {
		end_line();
		say_lines(WARN, 0,
		          "If a lost record was a side effect, the gate will not refuse its repeat.");
	}
	end_line();
}

static json_t *repair(const struct call *call, bool apply)
{
	progress(apply ? "Repairing the ledger..." : "Reading the ledger...");
	json_t *result = ASK(bw_ledger_repair, call->repo, apply);

	progress_done();
	if (!result)
		note("%s", failure_message());
	return result;
}

static bool confirmed(void)
{
	return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) &&
	       answer_is(prompt("Repair it? The damaged file is kept. [yes/No]"), "yes");
}

static bool still_damaged(const json_t *result)
{
	return true_at(result, "needed") && !true_at(result, "repaired");
}

int run_repair(const struct call *call)
{
	json_t *result = repair(call, option(call, "yes") != NULL);

	if (!result)
		return EXIT_NO;
	report_answer(call, result, view_damage);
	if (!call->json && still_damaged(result) && confirmed() && !(result = repair(call, true)))
		return EXIT_NO;
	if (!call->json && still_damaged(result))
		say(PLAIN, "Nothing was changed. `bw repair --yes` repairs it, and keeps the damaged file.");
	if (!call->json && true_at(result, "repaired")) {
		put(GOOD, "Repaired.");
		say(PLAIN, " The damaged file is kept as %s", text_at(result, "kept"));
	}
	return still_damaged(result) ? EXIT_NO : EXIT_OK;
}
