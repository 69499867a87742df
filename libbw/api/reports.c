/* The model as the JSON that several public functions give. */
#include "api/handles.h"
#include "gate/actions.h"

json_t *action_report(scope *s, const struct worktree *worktree, const struct action *action)
{
	return js_object(
	        s, "id:s kind:s status:s command:s detail:s blocking:b at:s host:s session:s description:S",
	        action->id, action->kind, outcome_names[action->status], action->command, action->detail,
	        action_blocks(worktree, action), action->at, action->who.host, action->who.session,
	        action->description);
}

json_t *ask_report(scope *s, const struct ask *ask)
{
	return js_object(s, "id:s command:s reason:s at:s granted:b", ask->id, ask->command, ask->reason,
	                 ask->at, ask->granted);
}

json_t *caveats_report(scope *s, caveat_list caveats)
{
	json_t *list = js_array(s);

	EACH_OF(caveat, caveats)
		js_add(s, list,
		       js_object(s, "type:s serious:b test:S file:S text:s", caveat_names[caveat->type],
		                 caveat_is_serious(caveat), caveat->test, caveat->file,
		                 caveat_text(s, caveat)));
	return list;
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
		                 "next:s partial:B counts:S caveats:O",
		                 result->kind, evidence_status_names[result->status], result->record,
		                 own->scope.len ? js_list(s, &own->scope) : NULL,
		                 evidence_reason(s, worktree, result), &listed, (int64_t)result->changed.len,
		                 own->run_text, result->next, result->partial, evidence_counts(s, result),
		                 result->caveats.len ? caveats_report(s, result->caveats) : NULL));
	}
	return js_object(s, "ok:b clean:b tree:s results:o reason:S newerLedger:B", evidence->ok,
	                 evidence->clean, evidence->tree, results, evidence->fault,
	                 worktree->ledger->tip.version > LEDGER_VERSION);
}
