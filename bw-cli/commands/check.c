#include "check_log.h"
#include "checking.h"
#include "command.h"
#include "terminal.h"
#include "views/evidence.h"
#include "views/parts.h"

#include <errno.h>

enum { TAIL_OF_A_PASS = 3, TAIL_OF_A_FAILURE = 20, INDENT = 4 };

struct check_round {
	const struct call *call;
	json_t *evidence; /* Judged anew after each run, since a check may change files. */
	json_t *runs;
	json_t *policy;
	strs shown_fresh; /* Kinds. */
	const char *kind;
	struct checking checking;
};

static int judge_evidence(struct check_round *round)
{
	const struct call *call = round->call;
	bw_evidence *evidence;
	bw_error *err = NULL;

	if (WITH_PROGRESS(bw_evidence_open(&evidence, call->repo, call->arg_count ? call->args : NULL, &err)))
		return fail_with(err);
	round->evidence = parse_answer(bw_evidence_json(evidence));
	bw_evidence_free(evidence);
	return EXIT_OK;
}

static json_t *result_at(const struct check_round *round, size_t index)
{
	return json_array_get(member(round->evidence, "results"), index);
}

static void show_progress(const struct check_round *round)
{
	static const char *const frames[] = { "⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏" };
	const struct foreground *child = &round->checking.child;
	uint64_t mark = scope_mark(command_scope);
	char *latest = str_copy(command_scope, check_log_tail(child->log, 1));

	for (char *tab = latest; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	progress("%s %s  %ds  %s", frames[(size_t)(child->seconds * 10) % COUNT(frames)], round->kind,
	         (int)child->seconds, latest);
	scope_rewind(command_scope, mark);
}

static void on_tick(void *arg)
{
	const struct check_round *round = arg;

	check_log_trim(round->checking.child.log);
	if (is_terminal(stderr))
		show_progress(round);
}

static void put_kind(const struct check_round *round, enum style style)
{
	put_mark(style);
	put(STRONG, "%-*s  ", kind_width(member(round->evidence, "results")), round->kind);
}

static void report_run(struct check_round *round, const bw_run *run, const char *counts)
{
	const struct checking *checking = &round->checking;
	enum style style = !checking->exit_code && checking->status == BW_EVIDENCE_FRESH ? GOOD : BAD;
	const char *summary = checking_summary(checking);
	const char *tail =
	        check_log_tail(checking->child.log, checking->exit_code ? TAIL_OF_A_FAILURE : TAIL_OF_A_PASS);

	if (round->call->json) {
		scope *s = round->call->s;
		json_t *entry = js_object(
		        s, "kind:s command:s exitCode:i durationMs:I summary:s tail:s log:s", round->kind,
		        bw_run_command(run), checking->exit_code, (int64_t)(checking->child.seconds * 1000),
		        summary, tail, bw_run_log_path(run));

		if (checking->exit_code < 0)
			js_put(s, entry, "exitCode", NULL);
		js_add(s, round->runs, entry);
		return;
	}
	put_kind(round, style);
	put(style, "%s", summary);
	if (counts)
		put(PLAIN, "  (%s)", counts);
	say(PLAIN, "  %s", bw_run_command(run));
	say_output(style == GOOD ? FAINT : PLAIN, INDENT, tail);
	if (*tail)
		say(FAINT, "%*sFull log: %s", INDENT, "", bw_run_log_path(run));
}

static double time_limit(const struct check_round *round)
{
	EACH_JSON(check, member(round->policy, "checks"))
		if (text_is(check, "kind", round->kind))
			return json_number_value(member(check, "timeout"));
	return 0;
}

/* A run that proves nothing leaves an earlier one deciding, whose counts are not its own. */
static const char *own_counts(const struct check_round *round, const json_t *before, size_t index)
{
	const json_t *after = result_at(round, index);

	return member(after, "counts") && !json_equal(member(before, "evidence"), member(after, "evidence"))
	               ? text_at(after, "counts")
	               : NULL;
}

static int run_logged(struct check_round *round, bw_run *run, size_t index)
{
	const json_t *before = result_at(round, index);
	FILE *log = check_log_open(bw_run_log_path(run));
	bw_error *err = NULL;

	if (!log)
		return complain(EXIT_NO, "cannot write %s: %s", bw_run_log_path(run), strerror(errno));
	/* With nothing on stdin, a runner neither waits for an answer nor goes into its watch mode. */
	round->checking = (struct checking){
		.child = { .log = log, .tick = on_tick, .tick_arg = round, .limit = time_limit(round) }
	};
	int unrecorded = checking_run(&round->checking, run, &err);

	progress_done();
	int code = unrecorded ? EXIT_OK : judge_evidence(round);

	report_run(round, run, own_counts(round, before, index));
	fclose(log);
	return unrecorded ? fail_with(err) : code;
}

/* Run the check at @index if it needs to and can. Returns an exit code only when the round must end. */
static int refresh_check(struct check_round *round, size_t index)
{
	const json_t *before = result_at(round, index);
	bool runs = (!text_is(before, "status", "fresh") || true_at(before, "partial") ||
	             option(round->call, "force")) &&
	            member(before, "run");
	bw_error *err = NULL;
	bw_run *run;

	round->kind = text_at(before, "kind");
	if (runs) {
		if (WITH_PROGRESS(bw_run_begin(&run, round->call->repo, round->kind, NULL, NULL, &err)))
			return fail_with(err);
		int code = run_logged(round, run, index);

		bw_run_free(run);
		if (code)
			return code;
	}
	const json_t *after = result_at(round, index);
	bool fresh = text_is(after, "status", "fresh");

	if (round->call->json)
		return EXIT_OK;
	if (fresh)
		PUSH(round->call->s, round->shown_fresh, round->kind);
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

static void report_round(const struct check_round *round)
{
	const json_t *results = member(round->evidence, "results");

	if (round->call->json) {
		js_put(round->call->s, round->evidence, "runs", round->runs);
		print_json(round->evidence);
		return;
	}
	if (!json_array_size(results))
		view_results(round->evidence, 0);
	EACH_JSON(result, results) {
		if (text_is(result, "status", "fresh") ||
		    !strs_has(&round->shown_fresh, text_at(result, "kind")))
			continue;
		say(WARN, "Files changed afterwards:");
		view_result(result, 0, kind_width(results));
	}
	view_evidence_fault(round->evidence);
}

static bool has_next_check(const struct check_round *round, size_t index)
{
	/* Nothing counts while the policy or the ledger is at fault. */
	return result_at(round, index) && !member(round->evidence, "reason") &&
	       !round->checking.child.interrupt;
}

int run_check(const struct call *call)
{
	struct check_round round = { .call = call, .runs = js_array(call->s) };
	bw_policy *policy;
	bw_error *err = NULL;

	if (bw_policy_open(&policy, call->repo, &err))
		return fail_with(err);
	round.policy = parse_answer(bw_policy_json(policy));
	bw_policy_free(policy);

	int code = judge_evidence(&round);

	for (size_t i = 0; !code && has_next_check(&round, i); i++)
		code = refresh_check(&round, i);
	if (!code) {
		report_round(&round);
		code = true_at(round.evidence, "ok") ? EXIT_OK : EXIT_NO;
	}
	checking_pass_on_interrupt(&round.checking);
	return code;
}
