#include "checking.h"
#include "command.h"
#include "tail.h"
#include "terminal.h"
#include "views/evidence.h"
#include "views/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { TAIL_OF_A_PASS = 3, TAIL_OF_A_FAILURE = 20, INDENT = 4 };

struct round {
	const struct call *call;
	json_t *evidence; /* Judged anew after each run, since a check may change files. */
	json_t *runs;
	json_t *shown_fresh; /* Kinds, as keys. */
	const char *kind;
	struct checking checking;
};

static int judge(struct round *round)
{
	const struct call *call = round->call;
	bw_evidence *evidence;
	bw_error *err = NULL;

	if (bw_evidence_open(&evidence, call->repo, call->arg_count ? call->args : NULL, &err))
		return fail_with(err);
	json_decref(round->evidence);
	round->evidence = document(bw_evidence_json(evidence));
	bw_evidence_free(evidence);
	return EXIT_OK;
}

static json_t *result_at(const struct round *round, size_t index)
{
	return json_array_get(member(round->evidence, "results"), index);
}

static void show_progress(void *arg)
{
	static const char *const frames[] = { "⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏" };
	const struct round *round = arg;
	const struct foreground *child = &round->checking.child;
	AUTO(free_bw_text) char *latest = log_tail(fileno(child->log), 1);

	for (char *tab = latest; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	progress("%s %s  %ds  %s", frames[(size_t)(child->seconds * 10) % COUNT(frames)], round->kind,
	         (int)child->seconds, latest);
}

static void put_kind(const struct round *round, enum style style)
{
	put_mark(style);
	put(STRONG, "%-*s  ", kind_width(member(round->evidence, "results")), round->kind);
}

static void report_run(struct round *round, const bw_run *run)
{
	const struct checking *checking = &round->checking;
	enum style style = !checking->exit_code && checking->status == BW_EVIDENCE_FRESH ? GOOD : BAD;
	AUTO(free_text) char *summary = checking_summary(checking);
	AUTO(free_bw_text)
	char *tail = log_tail(fileno(checking->child.log),
	                      checking->exit_code ? TAIL_OF_A_FAILURE : TAIL_OF_A_PASS);

	if (round->call->json) {
		json_t *code = checking->exit_code < 0 ? NULL : json_integer(checking->exit_code);

		json_array_append_new(
		        round->runs,
		        must(json_pack("{ss so so? sI ss ss so}", "kind", round->kind, "command",
		                       json_text(bw_run_command(run)), "exitCode", code, "durationMs",
		                       (json_int_t)(checking->child.seconds * 1000), "summary", summary,
		                       "tail", tail, "log", json_text(bw_run_log_path(run)))));
		return;
	}
	put_kind(round, style);
	put(style, "%s", summary);
	say(PLAIN, "  %s", bw_run_command(run));
	say_output(style == GOOD ? FAINT : PLAIN, INDENT, tail);
	if (*tail)
		say(FAINT, "%*sFull log: %s", INDENT, "", bw_run_log_path(run));
}

static int run_logged(struct round *round, bw_run *run)
{
	int fd = open(bw_run_log_path(run), O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
	bw_error *err = NULL;

	if (fd < 0)
		return complain(EXIT_NO, "cannot write %s: %s", bw_run_log_path(run), strerror(errno));
	/* With nothing on stdin, a runner neither waits for an answer nor goes into its watch mode. */
	round->checking = (struct checking){ .child = { .input = "",
		                                        .log = must(fdopen(fd, "a+")),
		                                        .tick = is_terminal(stderr) ? show_progress : NULL,
		                                        .tick_arg = round } };
	int unrecorded = checking_run(&round->checking, run, &err);

	progress_done();
	report_run(round, run);
	fclose(round->checking.child.log);
	return unrecorded ? fail_with(err) : EXIT_OK;
}

/* Run the check at @index if it needs to and can. Returns an exit code only when the round must end. */
static int attend(struct round *round, size_t index)
{
	json_auto_t *before = json_incref(result_at(round, index));
	bool runs = !text_is(before, "status", "fresh") && member(before, "run");
	bw_error *err = NULL;
	bw_run *run;

	round->kind = text_at(before, "kind");
	if (runs) {
		if (bw_run_begin(&run, round->call->repo, round->kind, NULL, NULL, &err))
			return fail_with(err);
		int code = run_logged(round, run);

		bw_run_free(run);
		if (code || (code = judge(round)))
			return code;
	}
	const json_t *after = result_at(round, index);
	bool fresh = text_is(after, "status", "fresh");

	if (round->call->json)
		return EXIT_OK;
	if (fresh)
		json_object_set_new(round->shown_fresh, round->kind, json_true());
	if (!runs) {
		put_kind(round, fresh ? GOOD : BAD);
		say(fresh ? GOOD : BAD, "%s, %s", text_at(after, "status"),
		    fresh ? "skipped" : "and the policy names no command to run");
	}
	if (!runs && !fresh)
		say_lines(PLAIN, INDENT, "Give it a `run` key in " BW_POLICY_PATH ".");
	if (runs && !fresh && !round->checking.exit_code)
		view_why_not_fresh(after, INDENT);
	return EXIT_OK;
}

static void conclude(const struct round *round)
{
	const json_t *results = member(round->evidence, "results");

	if (round->call->json) {
		json_object_set(round->evidence, "runs", round->runs);
		print_json(round->evidence);
		return;
	}
	if (!json_array_size(results))
		view_results(round->evidence, 0);
	EACH_JSON(result, results) {
		if (text_is(result, "status", "fresh") ||
		    !member(round->shown_fresh, text_at(result, "kind")))
			continue;
		say(WARN, "Files changed afterwards:");
		view_result(result, 0, kind_width(results));
	}
	view_evidence_fault(round->evidence);
}

static bool goes_on(const struct round *round, size_t index)
{
	/* Nothing counts while the policy or the ledger is at fault. */
	return result_at(round, index) && !member(round->evidence, "reason") &&
	       !round->checking.child.interrupt;
}

int run_check(const struct call *call)
{
	struct round round = { .call = call, .runs = must(json_array()), .shown_fresh = must(json_object()) };
	int code = judge(&round);

	for (size_t i = 0; !code && goes_on(&round, i); i++)
		code = attend(&round, i);
	if (!code) {
		conclude(&round);
		code = true_at(round.evidence, "ok") ? EXIT_OK : EXIT_NO;
	}
	json_decref(round.evidence);
	json_decref(round.runs);
	json_decref(round.shown_fresh);
	checking_pass_on_interrupt(&round.checking);
	return code;
}
