/* The model as the JSON that several public functions give. */
#include "api/handles.h"
#include "gate/actions.h"

json_t *action_report(scope *s, const struct worktree *worktree, const struct action *action)
{
	return js_object(s, "id:s kind:s status:s command:s detail:s blocking:b at:s host:s session:s",
	                 action->id, action->kind, outcome_names[action->status], action->command,
	                 action->detail, action_blocks(worktree, action), action->at, action->who.host,
	                 action->who.session);
}

json_t *ask_report(scope *s, const struct ask *ask)
{
	return js_object(s, "id:s command:s reason:s at:s granted:b", ask->id, ask->command, ask->reason,
	                 ask->at, ask->granted);
}

static const char *result_counts(scope *s, const struct evidence_result *result)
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

json_t *evidence_report(scope *s, const struct evidence *evidence)
{
	enum { MOST_LISTED = 20 };
	const struct worktree *worktree = evidence->worktree;
	json_t *results = js_array(s);

	EACH(result, evidence->results) {
		const struct policy_check *own = policy_check(worktree->policy, result->kind);
		strs listed = { result->changed.at,
			        result->changed.len > MOST_LISTED ? MOST_LISTED : result->changed.len };

		js_add(s, results,
		       js_object(s,
		                 "kind:s status:s evidence:o scope:O reason:S changed:l changedCount:I run:s "
		                 "next:s partial:B counts:S",
		                 result->kind, evidence_status_names[result->status], result->record,
		                 own->scope.len ? js_list(s, &own->scope) : NULL,
		                 evidence_reason(s, worktree, result), &listed, (int64_t)result->changed.len,
		                 own->run_text, result->next, result->partial, result_counts(s, result)));
	}
	return js_object(s, "ok:b tree:s results:o reason:S newerLedger:B", evidence->ok, evidence->tree,
	                 results, evidence->fault, worktree->ledger->tip.version > LEDGER_VERSION);
}
