#include "base/text.h"
#include "checking.h"
#include "command.h"
#include "terminal.h"
#include "views/evidence.h"
#include "views/parts.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TAIL_OF_A_PASS = 3, TAIL_OF_A_FAILURE = 20, TAIL_BYTES = 4096, INDENT = 4 };

struct check_round {
	const struct call *call;
	json_t *evidence; /* Judged anew after each run, since a check may change files. */
	json_t *runs;
	strs shown_fresh; /* Kinds. */
	const char *kind;
	struct checking checking;
};

static int judge_evidence(struct check_round *round)
{
	const struct call *call = round->call;
	bw_evidence *evidence;
	bw_error *err = NULL;

	if (bw_evidence_open(&evidence, call->repo, call->arg_count ? call->args : NULL, &err))
		return fail_with(err);
	round->evidence = parse_answer(bw_evidence_json(evidence));
	bw_evidence_free(evidence);
	return EXIT_OK;
}

static json_t *result_at(const struct check_round *round, size_t index)
{
	return json_array_get(member(round->evidence, "results"), index);
}

/* Drop colour codes, and lines that a carriage return overwrote. Returns the new length. */
static size_t drop_terminal_codes(char *text, size_t len)
{
	size_t kept = 0, line = 0;
	bool overwrite = false;

	for (size_t i = 0; i < len; i++) {
		if (text[i] == '\033' && i + 1 < len && text[i + 1] == '[') {
			for (i += 2; i < len && text[i] >= ' ' && text[i] < '@';)
				i++;
			continue;
		}
		if (overwrite && text[i] != '\n' && text[i] != '\r')
			kept = line;
		overwrite = text[i] == '\r';
		if (!overwrite)
			text[kept++] = text[i];
		if (text[i] == '\n')
			line = kept;
	}
	return kept;
}

/* The last @lines lines of a log, as a terminal would have left them. The log may still be written. */
static const char *log_tail(FILE *log, int lines)
{
	char text[TAIL_BYTES];
	struct stat st;
	off_t from = !fstat(fileno(log), &st) && st.st_size > TAIL_BYTES ? st.st_size - TAIL_BYTES : 0;
	ssize_t got = pread(fileno(log), text, sizeof(text), from);
	size_t end = drop_terminal_codes(text, got > 0 ? (size_t)got : 0);

	while (end && isspace((unsigned char)text[end - 1]))
		end--;
	size_t start = end;

	while (start && (text[start - 1] != '\n' || --lines > 0))
		start--;
	return text_printable(command_scope, text + start, end - start, true);
}

static void show_progress(void *arg)
{
	static const char *const frames[] = { "⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏" };
	const struct check_round *round = arg;
	const struct foreground *child = &round->checking.child;
	uint64_t mark = scope_mark(command_scope);
	char *latest = str_copy(command_scope, log_tail(child->log, 1));

	for (char *tab = latest; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	progress("%s %s  %ds  %s", frames[(size_t)(child->seconds * 10) % COUNT(frames)], round->kind,
	         (int)child->seconds, latest);
	scope_rewind(command_scope, mark);
}

static void put_kind(const struct check_round *round, enum style style)
{
	put_mark(style);
	put(STRONG, "%-*s  ", kind_width(member(round->evidence, "results")), round->kind);
}

static void report_run(struct check_round *round, const bw_run *run)
{
	const struct checking *checking = &round->checking;
	enum style style = !checking->exit_code && checking->status == BW_EVIDENCE_FRESH ? GOOD : BAD;
	const char *summary = checking_summary(checking);
	const char *tail =
	        log_tail(checking->child.log, checking->exit_code ? TAIL_OF_A_FAILURE : TAIL_OF_A_PASS);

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
	say(PLAIN, "  %s", bw_run_command(run));
	say_output(style == GOOD ? FAINT : PLAIN, INDENT, tail);
	if (*tail)
		say(FAINT, "%*sFull log: %s", INDENT, "", bw_run_log_path(run));
}

static int run_logged(struct check_round *round, bw_run *run)
{
	int fd = open(bw_run_log_path(run), O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
	FILE *log = fd < 0 ? NULL : fdopen(fd, "a+");
	bw_error *err = NULL;

	if (!log)
		return complain(EXIT_NO, "cannot write %s: %s", bw_run_log_path(run), strerror(errno));
	/* With nothing on stdin, a runner neither waits for an answer nor goes into its watch mode. */
	round->checking = (struct checking){
		.child = { .log = log, .tick = is_terminal(stderr) ? show_progress : NULL, .tick_arg = round }
	};
	int unrecorded = checking_run(&round->checking, run, &err);

	progress_done();
	report_run(round, run);
	fclose(log);
	return unrecorded ? fail_with(err) : EXIT_OK;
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
		if (bw_run_begin(&run, round->call->repo, round->kind, NULL, NULL, &err))
			return fail_with(err);
		int code = run_logged(round, run);

		bw_run_free(run);
		if (code || (code = judge_evidence(round)))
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
