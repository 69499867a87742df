#include "gate/evidence.h"

#include "base/path.h"
#include "base/text.h"
#include "gate/gate.h"
#include "rules/fresh.h"

/* The histories of one kind of check that bear on some files. */
struct bearing {
	const struct check_history *now;     /* Of these very files. */
	const struct check_history *counted; /* The newest with a run that passed or failed. */
	const struct check_history *newest;
	bool redefined;
};

static struct bearing histories_for(scope *s, const struct worktree *worktree, const char *kind,
                                    struct content files)
{
	const char *content = content_name(s, files);
	const char *definition = policy_definition(s, worktree->policy, kind);
	struct bearing found = { 0 };

	EACH_OF(history, worktree->ledger->state->histories) {
		if (!str_eq(history->kind, kind) || !str_eq(history->worktree, worktree->repo->worktree_name))
			continue;
		found.newest = history;
		found.counted = history->counted ? history : found.counted;
		if (!str_eq(history->content, content))
			continue;
		/* The Node tool recorded no definition. */
		if (history->definition && !str_eq(history->definition, definition))
			found.redefined = true;
		else if (history->counted || !found.now)
			found.now = history;
	}
	return found;
}

struct check_run *run_at(scope *s, const struct worktree *worktree, int64_t where)
{
	return record_read(s, RECORD_CHECK_RUN, ledger_data_at(s, worktree->ledger, where));
}

static bw_evidence_status status_of(int64_t *where, const struct bearing *histories)
{
	if (histories->now)
		return history_status(where, histories->now);
	if (!histories->newest)
		return BW_EVIDENCE_MISSING;
	history_status(where, histories->counted ? histories->counted : histories->newest);
	return BW_EVIDENCE_STALE;
}

bw_evidence_status evidence_status(scope *s, const struct worktree *worktree, const char *kind,
                                   struct content content)
{
	struct bearing histories = histories_for(s, worktree, kind, content);
	int64_t where;

	return status_of(&where, &histories);
}

const struct check_run *evidence_pass(int64_t *where, scope *s, const struct worktree *worktree,
                                      const char *kind, struct content content)
{
	struct bearing histories = histories_for(s, worktree, kind, content);

	return status_of(where, &histories) == BW_EVIDENCE_FRESH ? run_at(s, worktree, *where) : NULL;
}

static strs changed_since(scope *s, const struct worktree *worktree, const struct check_run *run,
                          const struct snapshot *files)
{
	strs all = { 0 }, changed = { 0 };

	if (run->after.tree)
		snapshot_changes(&all, s, worktree->repo, run->after.tree, files->tree);
	EACH_OF(path, all)
		if (!run->scoped.len || path_matches_any(path, &run->scoped))
			PUSH(s, changed, path);
	if (!str_eq(run->after.hidden, snapshot_hidden_digest(s, files, &run->scoped)))
		strs_add_all(s, &changed, snapshot_hidden_paths(s, files, &run->scoped).at);
	return changed;
}

static const char *next_command(scope *s, const struct worktree *worktree, const char *kind,
                                const struct check_history *counted)
{
	const struct policy_check *own = policy_check(worktree->policy, kind);
	int64_t where;

	if (own->run.len)
		return str_fmt(s, "bw check %s", kind);
	if (!counted)
		return own->argv.len && !strs_has(own->argv.at, "*") ? text_quote_all(s, own->argv.at->at)
		                                                     : NULL;
	history_status(&where, counted);

	const struct check_run *run = run_at(s, worktree, where);

	return str_or(run->rerun, run->command);
}

static const struct caveat *disqualifying(const struct worktree *worktree,
                                          const struct evidence_result *result)
{
	return FIND(caveat, result->caveats,
	            caveat->type == CAVEAT_GUTTED ||
	                    (caveat_is_serious(caveat) && worktree->policy->caveats == CAVEATS_REFUSE));
}

bool worktree_has_accepted(const struct worktree *worktree, int64_t where)
{
	const struct acceptance *accepted =
	        state_acceptance(worktree->ledger->state, worktree->repo->worktree_name);

	return accepted && accepted->where > where;
}

void evidence_take_caveats(const struct worktree *worktree, struct evidence_result *result, int64_t where)
{
	if (!worktree_has_accepted(worktree, where))
		result->caveats = result->run->caveats;
	if (result->status == BW_EVIDENCE_FRESH && disqualifying(worktree, result))
		result->status = BW_EVIDENCE_UNATTRIBUTED;
}

caveat_list evidence_open_caveats(scope *s, const struct worktree *worktree,
                                  const struct evidence_result *result)
{
	const struct check_history *newest =
	        histories_for(s, worktree, result->kind, (struct content){ 0 }).newest;

	return result->history || !newest || worktree_has_accepted(worktree, newest->other)
	               ? result->caveats
	               : run_at(s, worktree, newest->other)->caveats;
}

/* Files that differ from those of the latest run only in the workflow's specs count as those. */
static struct bearing histories_despite_specs(scope *s, const struct worktree *worktree, const char *kind,
                                              const struct snapshot *files)
{
	struct content content = content_of(s, files, scoped_paths(s, worktree, kind, files));
	struct bearing histories = histories_for(s, worktree, kind, content);
	int64_t where;

	if ((histories.now && histories.now->counted) || !histories.counted)
		return histories;
	history_status(&where, histories.counted);

	const struct check_run *run = run_at(s, worktree, where);

	if (!extension_specs_alone(s, worktree, run->after.tree, files->tree))
		return histories;
	content.tree = run->after.tree;
	return histories_for(s, worktree, kind, content);
}

static struct evidence_result result_of(scope *s, const struct worktree *worktree, const char *kind,
                                        const struct snapshot *files)
{
	struct bearing histories = histories_despite_specs(s, worktree, kind, files);
	int64_t where = 0;
	struct evidence_result result = { kind, status_of(&where, &histories),
		                          .redefined = histories.redefined,
		                          histories.now && histories.now->narrowed };

	if (result.status != BW_EVIDENCE_MISSING)
		result.run = record_read(s, RECORD_CHECK_RUN,
		                         result.record = ledger_data_at(s, worktree->ledger, where));
	result.history = histories.now;
	result.whole_tests = histories.counted ? histories.counted->whole_tests : 0;
	result.partial = result.run && run_proves(result.run) == BW_EVIDENCE_FRESH &&
	                 (result.status == BW_EVIDENCE_UNATTRIBUTED ||
	                  (result.status == BW_EVIDENCE_FRESH && result.run->coverage.partial));
	if (result.run && result.history)
		evidence_take_caveats(worktree, &result, where);
	if (result.run && result.status == BW_EVIDENCE_STALE && !result.redefined)
		result.changed = changed_since(s, worktree, result.run, files);
	if (result.status != BW_EVIDENCE_FRESH)
		result.next = next_command(s, worktree, kind, histories.counted);
	return result;
}

struct evidence *evidence_judge(scope *s, const struct worktree *worktree, const strs *kinds,
                                const struct snapshot *files)
{
	const char *fault = str_or(ledger_fault(s, worktree->ledger), worktree->policy->error);
	struct evidence *evidence =
	        COPY(s, (struct evidence){ worktree, files->tree, fault, !fault, !fault });

	EACH_OF(kind, *kinds) {
		PUSH(s, evidence->results, result_of(s, worktree, kind, files));
		evidence->ok &= LAST(evidence->results).status == BW_EVIDENCE_FRESH;
		evidence->clean &= evidence->ok &&
		                   !FIND(caveat, LAST(evidence->results).caveats, caveat_is_serious(caveat));
	}
	return evidence;
}

bool evidence_failed_from_start(scope *s, const struct worktree *worktree,
                                const struct evidence_result *result, const struct session *session)
{
	const struct check_history *start =
	        session && session->tree
	                ? histories_for(s, worktree, result->kind,
	                                (struct content){ session->tree, .hidden = session->hidden })
	                          .now
	                : NULL;
	run_list first = { 0 };

	if (!start || result->status != BW_EVIDENCE_FAILED || result->narrowed ||
	    result->run->coverage.partial)
		return false;
	EACH_OF(failure, start->failures) {
		struct check_run *run = run_at(s, worktree, failure->where);

		if (str_eq(run->after.tree, session->tree))
			PUSH(s, first, run);
	}
	return !FIND(failure, result->history->failures,
	             !failures_among(run_at(s, worktree, failure->where), first));
}

const char *evidence_counts(scope *s, const struct evidence_result *result)
{
	const struct test_summary *tests =
	        result->run && result->status != BW_EVIDENCE_STALE ? result->run->tests : NULL;

	if (!result->partial)
		return tests ? tests_text(s, tests) : NULL;
	if (tests && result->whole_tests > tests->passed)
		return str_fmt(s, "partial: %lld of %lld", (long long)tests->passed,
		               (long long)result->whole_tests);
	return tests ? str_fmt(s, "partial: %s", tests_text(s, tests)) : "partial";
}

static const char *why_partial(scope *s, const struct evidence_result *result)
{
	const struct check_run *run = result->run;
	const char *command = text_brief(s, str_or(run->rerun, run->command), 120);

	if (!run->coverage.partial)
		return str_fmt(s,
		               "`%s` passed, but the other steps of the check have not passed on these "
		               "files, in their order",
		               command);
	if (run->tests && result->whole_tests > run->tests->passed)
		return str_fmt(s, "`%s` ran only a part of it, %lld of %lld tests", command,
		               (long long)run->tests->passed, (long long)result->whole_tests);
	/* As from another build folder. To call that a part would not be believed. */
	if (run->tests && result->whole_tests)
		return str_fmt(s,
		               "`%s` passed, but is not known to run the same tests as the policy's command",
		               command);
	return str_fmt(s, "`%s` ran only a part of it", command);
}

const char *evidence_reason(scope *s, const struct worktree *worktree, const struct evidence_result *result)
{
	if (result->status == BW_EVIDENCE_MISSING)
		return state_lost_result(worktree->ledger->state, result->kind, worktree->repo->worktree_name)
		               ? "a result could not be recorded, so no earlier pass counts"
		               : "it has not run";
	if (result->status == BW_EVIDENCE_STALE)
		return result->redefined ? "its definition in the policy changed since it ran"
		                         : "files changed since it ran";
	if (result->status != BW_EVIDENCE_FRESH && disqualifying(worktree, result))
		return str_fmt(s, "%s. Put that back, or tell the person why, who can then run `bw accept`",
		               caveat_text(s, disqualifying(worktree, result)));
	if (result->partial && result->status != BW_EVIDENCE_FRESH)
		return why_partial(s, result);
	const char *complaint = run_complaint(s, worktree, result->run);

	if (result->status != BW_EVIDENCE_FAILED)
		return complaint;
	return str_fmt(s, "%s%s%s", complaint,
	               str_eq(content_name(s, result->run->after), result->history->content)
	                       ? " on these files"
	                       : " before the last edit",
	               result->narrowed ? ", and the pass since then ran only a part of it" : "");
}

/* The reason for such a run ends with the form that would have counted. */
static bool reason_says_next(const struct evidence_result *result)
{
	return result->status == BW_EVIDENCE_UNSTABLE ||
	       (result->status == BW_EVIDENCE_UNATTRIBUTED && result->run->advice &&
	        result->run->excluded != EXCLUDED_INTERRUPTED && result->run->excluded < EXCLUDED_UNWATCHED);
}

const char *evidence_complaints(scope *s, const struct evidence *evidence)
{
	strs lines = { 0 };

	EACH(result, evidence->results) {
		buf line = { 0 };

		if (result->status == BW_EVIDENCE_FRESH)
			continue;
		buf_fmt(s, &line, "- %s is %s: %s", result->kind,
		        result->status == BW_EVIDENCE_FAILED         ? "failing"
		        : result->status == BW_EVIDENCE_UNATTRIBUTED ? "unproved"
		                                                     : evidence_status_names[result->status],
		        evidence_reason(s, evidence->worktree, result));
		if (result->changed.len)
			buf_fmt(s, &line, " (%s)", text_some(s, &result->changed));
		if (!reason_says_next(result) && result->next)
			buf_fmt(s, &line, ". %s `%s`",
			        result->status == BW_EVIDENCE_FAILED && !result->narrowed
			                ? "Fix that, then run"
			                : "Run",
			        text_brief(s, result->next, 300));
		else if (!reason_says_next(result))
			buf_fmt(s, &line,
			        ". Run the project's %s command so that its own exit code ends the line",
			        result->kind);
		PUSH(s, lines, str_fmt(s, "%s.", line.at));
	}
	return strs_join(s, &lines, "\n");
}

const char *evidence_serious_caveats(scope *s, const struct evidence *evidence)
{
	strs lines = { 0 };

	EACH(result, evidence->results)
		EACH_OF(caveat, result->caveats)
			if (caveat_is_serious(caveat) && result->status == BW_EVIDENCE_FRESH)
				PUSH(s, lines,
				     str_fmt(s, "- %s passes, but %s.", result->kind,
				             caveat_text(s, caveat)));
	return strs_join(s, &lines, "\n");
}
