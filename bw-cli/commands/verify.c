#include "command.h"
#include "terminal.h"
#include "views/parts.h"

enum { MEBIBYTE = 1 << 20 };

static void show_progress(unsigned long long done, unsigned long long total, void *arg)
{
	(void)arg;
	/* A shorter ledger is done before anyone could read the line. */
	if (total >= MEBIBYTE)
		progress("Verifying: %llu%% of %llu MiB", done * 100 / total, total / MEBIBYTE);
}

static void view(const json_t *result)
{
	if (true_at(result, "ok")) {
		put(GOOD, "Ledger OK");
		say(PLAIN, ": %lld entries, head %s, ledger v%lld", number_at(result, "entries"),
		    member(result, "head") ? text_at(result, "head") : "none", number_at(result, "version"));
		return;
	}
	put(BAD, "Ledger BROKEN");
	if (number_at(result, "line"))
		put(PLAIN, ": line %lld", number_at(result, "line"));
	say(PLAIN, ": %s", text_at(result, "error"));
	say(PLAIN, "`bw repair` shows what can be saved.");
}

int run_verify(const struct call *call)
{
	const json_t *result = ASK(bw_ledger_verify, call->repo, show_progress, NULL);

	progress_done();
	return report_verdict(call, result, view);
}
