#include "rules/fresh.h"

#include "rules/coverage.h"

enum { MOST_FAILURES = 32 };

static bool held_still(const struct content *before, const struct content *after)
{
	bool same = after->watched_ids ? json_equal(before->watched_ids, after->watched_ids)
	                               : after->tree && str_eq(before->tree, after->tree);

	return same && str_eq(before->hidden, after->hidden);
}

bw_evidence_status run_proves(const struct check_run *run)
{
	if (run->discounted || !run->exit_code.known)
		return BW_EVIDENCE_UNATTRIBUTED;
	if (!held_still(&run->before, &run->after))
		return BW_EVIDENCE_UNSTABLE;
	return run->exit_code.value ? BW_EVIDENCE_FAILED : BW_EVIDENCE_FRESH;
}

/* The policy's own command is the whole check, or a failed slip of the agent's could never be put right. */
static bool outlives(scope *s, const struct failure *failure, const struct check_run *run)
{
	bool within = covers_no_more(s, &run->selection, &failure->selection);
	bool same = within && covers_no_more(s, &failure->selection, &run->selection);

	return !same && (run->exit_code.value || (failure->started && within && !run->own_command));
}

void history_add(scope *s, struct check_history *history, const struct check_run *run, int64_t where)
{
	bw_evidence_status proves = run_proves(run);
	struct failure failure = { run->selection, where,
		                   run->exit_code.value != 126 && run->exit_code.value != 127 };

	if (proves != BW_EVIDENCE_FRESH && proves != BW_EVIDENCE_FAILED) {
		history->other = where;
		history->other_status = proves;
		return;
	}
	for (size_t i = history->failures.len; i--;)
		if (!outlives(s, history->failures.at[i], run))
			REMOVE(history->failures, history->failures.at[i]);
	/* So many failures of parts are kept as one of the whole. */
	if (proves == BW_EVIDENCE_FAILED && history->failures.len >= MOST_FAILURES) {
		failure = (struct failure){ { run->selection.tool, "." }, where, true };
		history->failures.len = 0;
	}
	if (proves == BW_EVIDENCE_FAILED)
		PUSH(s, history->failures, COPY(s, failure));
	else
		history->pass = (struct maybe){ true, where };
	history->counted = true;
	history->narrowed = proves == BW_EVIDENCE_FRESH && history->failures.len;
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
