#include "rules/fresh.h"

#include "rules/coverage.h"

enum { MOST_FAILURES = 32 };

static bool held_still(const struct content *before, const struct content *after)
{
	bool same = after->scoped_ids ? json_equal(before->scoped_ids, after->scoped_ids)
	                              : after->tree && str_eq(before->tree, after->tree);

	return same && str_eq(before->hidden, after->hidden);
}

bw_evidence_status run_proves(const struct check_run *run)
{
	if (run->discounted || !run->exit_code.known)
		return BW_EVIDENCE_UNATTRIBUTED;
	if (!held_still(&run->before, &run->after))
		return BW_EVIDENCE_UNSTABLE;
	return run->exit_code.value || (run->tests && run->tests->failed) ? BW_EVIDENCE_FAILED
	                                                                  : BW_EVIDENCE_FRESH;
}

static bool outlives(scope *s, const struct failure *failure, const struct check_run *run, bool failed)
{
	bool within = covers_no_more(s, &run->selection, &failure->selection);
	bool as_wide = covers_no_more(s, &failure->selection, &run->selection);

	if (failed)
		return !(within && as_wide);
	/* Where any run counts, a pass of something else may have put a slip right. */
	return failure->started && !as_wide && (within || run->coverage.needed);
}

void history_inherit(scope *s, struct check_history *history, const struct check_history *earlier)
{
	EACH_OF(failure, earlier->failures)
		PUSH(s, history->failures, failure);
	history->whole_tests = earlier->whole_tests;
}

static void add_failure(scope *s, struct check_history *history, const struct check_run *run, int64_t where)
{
	struct failure failure = { run->selection, where,
		                   run->exit_code.value != 126 && run->exit_code.value != 127 };

	/* So many failures of parts are kept as one of the whole. */
	if (history->failures.len >= MOST_FAILURES) {
		failure = (struct failure){ { run->selection.tool, "." }, where, true };
		history->failures.len = 0;
	}
	PUSH(s, history->failures, COPY(s, failure));
	history->steps_passed &= run->coverage.after;
}

/* Whether this pass is the last that the policy's own command needed. */
static bool completes(struct check_history *history, const struct coverage *coverage)
{
	bool in_order = (history->steps_passed & coverage->after) == coverage->after;

	history->steps_passed |= in_order ? coverage->steps : 0;
	return in_order && coverage->steps && history->steps_passed == coverage->needed;
}

void history_add(scope *s, struct check_history *history, const struct check_run *run, int64_t where)
{
	bw_evidence_status proves = run_proves(run);
	bool failed = proves == BW_EVIDENCE_FAILED;

	history->other = where;
	history->other_status = proves == BW_EVIDENCE_FRESH ? BW_EVIDENCE_UNATTRIBUTED : proves;
	if (proves != BW_EVIDENCE_FRESH && !failed)
		return;
	/* A pass of the whole check makes good any failure, or a slip of the agent's could never be put
	 * right. */
	bool whole = !failed && (completes(history, &run->coverage) || run->own_command);

	for (size_t i = history->failures.len; i--;)
		if (whole || !outlives(s, history->failures.at[i], run, failed))
			REMOVE(history->failures, history->failures.at[i]);
	if (failed)
		add_failure(s, history, run, where);
	else if (whole || !run->coverage.needed)
		history->pass = (struct maybe){ true, where };
	if (run->tests && !run->coverage.partial)
		history->whole_tests = run->tests->passed + run->tests->failed + run->tests->skipped;
	history->counted = true;
	history->narrowed = !failed && history->failures.len;
}

bw_evidence_status history_status(int64_t *where, const struct check_history *history)
{
	if (history->failures.len) {
		*where = LAST(history->failures)->where;
		return BW_EVIDENCE_FAILED;
	}
	*where = history->pass.known ? history->pass.value : history->other;
	return history->pass.known ? BW_EVIDENCE_FRESH : history->other_status;
}

static bool names_failure(const struct check_run *run, const struct test_name *test)
{
	return run->tests && FIND(each, run->tests->failures, str_eq(each->name, test->name));
}

/* Without names, nothing shows that a failure is the same one. */
bool failures_among(const struct check_run *run, run_list earlier)
{
	const struct test_summary *tests = run->tests;

	if (!tests || !tests->failures.len ||
	    FIND(test, tests->failures, !FIND(each, earlier, names_failure(each, test))))
		return false;
	return (int64_t)tests->failures.len >= tests->failed ||
	       FIND(each, earlier, each->tests && each->tests->failed >= tests->failed);
}
