#include "api/handles.h"
#include "base/mask.h"
#include "gate/actions.h"
#include "gate/claims.h"
#include "ledger/search.h"

struct bw_effects {
	scope *s;
	action_list actions;
	const char *json;
};

static int make_handle(bw_effects **out, scope *s, const struct worktree *worktree, action_list actions)
{
	json_t *list = js_array(s);

	EACH_OF(action, actions)
		js_add(s, list, action_report(s, worktree, action));
	*out = COPY(s, (bw_effects){ s, actions, js_dump(s, list) });
	return 0;
}

static int list_open(bw_effects **out, scope *s, struct worktree *worktree, bool probe)
{
	TRY(worktree_read_sound(s, worktree));
	if (probe)
		TRY(claims_fetch(s, worktree));

	action_list actions = worktree->ledger->state->actions;

	if (probe)
		TRY(actions_reconcile(&actions, s, worktree, NULL));
	return make_handle(out, s, worktree, actions);
}

int bw_effects_open(bw_effects **out, bw_repo *repo, bw_error **err)
{
	GIVE_HANDLE(out, err, list_open(out, s, worktree_now(s, repo), false));
}

int bw_effects_reconcile(bw_effects **out, bw_repo *repo, bw_error **err)
{
	GIVE_HANDLE(out, err, list_open(out, s, worktree_now(s, repo), true));
}

static int record_update(bw_effects **out, scope *s, struct worktree *worktree, struct action *action,
                         enum record_type type, struct action_update update)
{
	action_list one = { 0 };

	if (action->claim && !action_is_open(action)) {
		update.claim = action->claim;
		update.claim->overrules = true;
		update.claim->outcome = type == RECORD_ACTION_AGAIN ? BW_OUTCOME_FAILED : update.outcome;
	}

	ledger_add(s, worktree->ledger, type, &update);
	TRY(ledger_close(s, worktree->ledger));
	claims_publish(s, worktree);
	action_apply(action, type, &update);
	PUSH(s, one, action);
	return make_handle(out, s, worktree, one);
}

static int settle(bw_effects **out, scope *s, struct worktree *worktree, const char *id, bw_outcome outcome,
                  const char *note)
{
	struct action *action;

	if (!id || (outcome != BW_OUTCOME_SUCCESS && outcome != BW_OUTCOME_FAILED))
		return fail(s, BW_EINVAL, "give an action's id, and success or failed as its outcome");
	if (!note || !*str_trim(s, note))
		return fail(s, BW_EINVAL, "give a note on how you know the outcome");
	TRY(worktree_read_sound(s, worktree));
	TRY(search_action(&action, s, worktree->ledger, id));

	const struct action_update *bound = action_is_unbound(action) && outcome == BW_OUTCOME_SUCCESS
	                                            ? action_bind(s, worktree, action)
	                                            : NULL;
	struct action_update update =
	        action_update_of(action, outcome, str_clip(s, mask_text(s, note), 1000));

	update.method = "manual";
	TRY(worktree_lock(s, worktree));
	if (bound)
		ledger_add(s, worktree->ledger, RECORD_ACTION_BOUND, bound);
	return record_update(out, s, worktree, action, RECORD_ACTION_RECONCILED, update);
}

int bw_effects_settle(bw_effects **out, bw_repo *repo, const char *id, bw_outcome outcome, const char *note,
                      bw_error **err)
{
	GIVE_HANDLE(out, err, settle(out, s, worktree_now(s, repo), id, outcome, note));
}

static int again(bw_effects **out, scope *s, struct worktree *worktree, const char *id)
{
	struct action *action;

	TRY(worktree_lock(s, worktree));
	TRY(search_action(&action, s, worktree->ledger, str_or(id, "")));
	if (action_is_open(action))
		return fail(s, BW_EREFUSED, "%s is still open; settle it first with `bw reconcile`",
		            action->id);
	if (action->status == BW_OUTCOME_FAILED)
		return fail(s, BW_EREFUSED, "%s failed, so it may run again as it is", action->id);
	return record_update(out, s, worktree, action, RECORD_ACTION_AGAIN,
	                     action_update_of(action, BW_OUTCOME_UNKNOWN, NULL));
}

int bw_effects_again(bw_effects **out, bw_repo *repo, const char *id, bw_error **err)
{
	GIVE_HANDLE(out, err, again(out, s, worktree_now(s, repo), id));
}

static int approve(json_t **report, scope *s, struct worktree *worktree, const char *id)
{
	const char *typed = str_lower(s, str_trim(s, str_or(id, ""))),
	           *prefix = str_or(str_after(typed, "ask_"), typed);
	const struct ask *found = NULL;

	TRY(worktree_lock(s, worktree));
	EACH_OF(ask, worktree->ledger->state->asks) {
		if (!*prefix || !str_starts(str_after(ask->id, "ask_"), prefix))
			continue;
		if (found)
			return fail(s, BW_EINVAL,
			            "several refusals have an id that starts with %s; type more of it",
			            prefix);
		found = ask;
	}
	if (!found)
		return fail(s, BW_ENOTFOUND,
		            "no refusal with the id %s is waiting; `bw status` shows those that are",
		            str_clip(s, typed, 60));
	ledger_add(s, worktree->ledger, RECORD_ASK_GRANTED, &(struct ask){ .id = found->id });
	*report = ask_report(s, found);
	return ledger_close(s, worktree->ledger);
}

int bw_effects_approve(char **json, bw_repo *repo, const char *id, bw_error **err)
{
	GIVE_JSON(json, err, approve(&report, s, worktree_now(s, repo), id));
}

void bw_effects_free(bw_effects *effects)
{
	scope_free(effects ? effects->s : NULL);
}

const char *bw_effects_id(const bw_effects *effects, size_t index)
{
	return index < effects->actions.len ? effects->actions.at[index]->id : NULL;
}

bw_outcome bw_effects_outcome(const bw_effects *effects, size_t index)
{
	return index < effects->actions.len ? effects->actions.at[index]->status : BW_OUTCOME_UNKNOWN;
}

const char *bw_effects_json(const bw_effects *effects)
{
	return effects->json;
}
