#include "api/handles.h"
#include "base/mask.h"
#include "gate/actions.h"
#include "ledger/search.h"

struct bw_effects {
	scope *s;
	json_t *list;
	const char *json;
};

static const char *const outcome_names[] = { [BW_OUTCOME_UNKNOWN] = "unknown",
	                                     [BW_OUTCOME_PENDING] = "pending",
	                                     [BW_OUTCOME_FAILED] = "failed",
	                                     [BW_OUTCOME_SUCCESS] = "success" };

static int wrap(bw_effects **out, scope *s, const struct site *site, const json_t *actions)
{
	bw_effects *effects = NEW(s, bw_effects);

	*effects = (bw_effects){ s, js_array(s) };
	EACH_JSON(action, actions)
		js_add(s, effects->list, action_report(s, site, action));
	effects->json = js_dump(s, effects->list);
	*out = effects;
	return 0;
}

static int read_sound(scope *s, struct site *site)
{
	TRY(site_read(s, site));

	const char *fault = ledger_fault(s, site->ledger);

	return fault ? fail(s, BW_ELEDGER, "%s", fault) : 0;
}

static int list_open(bw_effects **out, scope *s, struct site *site, bool probe)
{
	TRY(read_sound(s, site));

	json_t *actions = js_get(site->ledger->state, "actions");

	if (probe)
		TRY(actions_reconcile(&actions, s, site, NULL));
	return wrap(out, s, site, actions);
}

int bw_effects_open(bw_effects **out, bw_repo *repo, bw_error **err)
{
	*out = NULL;
	SCOPE_ENTER(s, err);
	return scope_keep(s, list_open(out, s, site_now(s, repo), false), err);
}

int bw_effects_reconcile(bw_effects **out, bw_repo *repo, bw_error **err)
{
	*out = NULL;
	SCOPE_ENTER(s, err);
	return scope_keep(s, list_open(out, s, site_now(s, repo), true), err);
}

static int conclude(bw_effects **out, scope *s, const struct site *site, json_t *action, const char *type,
                    json_t *data)
{
	json_t *one = js_array(s);

	ledger_add(s, site->ledger, type, data);
	TRY(ledger_close(s, site->ledger));
	action_apply(s, action, type, data);
	js_add(s, one, action);
	return wrap(out, s, site, one);
}

static int settle(bw_effects **out, scope *s, struct site *site, const char *id, bw_outcome outcome,
                  const char *note)
{
	json_t *action;

	if (!id || (outcome != BW_OUTCOME_SUCCESS && outcome != BW_OUTCOME_FAILED))
		return fail(s, BW_EINVAL, "give an action's id, and success or failed as its outcome");
	if (!note || !*str_trim(s, note))
		return fail(s, BW_EINVAL, "give a note on how you know the outcome");
	TRY(read_sound(s, site));
	TRY(search_action(&action, s, site->ledger, id));

	const json_t *bound =
	        js_is(action, "late") && outcome == BW_OUTCOME_SUCCESS ? action_bind(s, action) : NULL;
	json_t *data = action_record(s, action);

	js_set(s, data, "outcome:s method:s detail:s", outcome_names[outcome], "manual",
	       str_clip(s, mask_text(s, note), 1000));
	TRY(site_lock(s, site));
	if (bound)
		ledger_add(s, site->ledger, "action.bound", bound);
	return conclude(out, s, site, action, "action.reconciled", data);
}

int bw_effects_settle(bw_effects **out, bw_repo *repo, const char *id, bw_outcome outcome, const char *note,
                      bw_error **err)
{
	*out = NULL;
	SCOPE_ENTER(s, err);
	return scope_keep(s, settle(out, s, site_now(s, repo), id, outcome, note), err);
}

static int again(bw_effects **out, scope *s, struct site *site, const char *id)
{
	json_t *action;

	TRY(site_lock(s, site));
	TRY(search_action(&action, s, site->ledger, str_or(id, "")));
	if (action_is_open(action))
		return fail(s, BW_EREFUSED, "%s is still open; settle it first with `bw reconcile`",
		            js_str(action, "id"));
	if (js_says(action, "status", "failed"))
		return fail(s, BW_EREFUSED, "%s failed, so it may run again as it is", js_str(action, "id"));
	return conclude(out, s, site, action, "action.again", action_record(s, action));
}

int bw_effects_again(bw_effects **out, bw_repo *repo, const char *id, bw_error **err)
{
	*out = NULL;
	SCOPE_ENTER(s, err);
	return scope_keep(s, again(out, s, site_now(s, repo), id), err);
}

json_t *ask_report(scope *s, const json_t *ask)
{
	return js_object(s, "id:s command:s reason:s at:s granted:b", js_str(ask, "id"),
	                 js_str(ask, "command"), js_str(ask, "reason"), js_str(ask, "at"),
	                 js_is(ask, "granted"));
}

static int approve(const char **json, scope *s, struct site *site, const char *id)
{
	const char *typed = str_lower(s, str_trim(s, str_or(id, ""))),
	           *prefix = str_or(str_after(typed, "ask_"), typed);
	const json_t *found = NULL;

	TRY(site_lock(s, site));
	EACH_JSON(ask, *prefix ? js_get(site->ledger->state, "asks") : NULL) {
		if (!str_starts(str_after(js_str(ask, "id"), "ask_"), prefix))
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
	ledger_add(s, site->ledger, "ask.granted", js_object(s, "id:s", js_str(found, "id")));
	*json = js_dump(s, ask_report(s, found));
	return ledger_close(s, site->ledger);
}

int bw_effects_approve(char **json, bw_repo *repo, const char *id, bw_error **err)
{
	const char *text;

	*json = NULL;
	SCOPE_ENTER(s, err);
	return scope_give(s, approve(&text, s, site_now(s, repo), id), json, &text, err);
}

void bw_effects_free(bw_effects *effects)
{
	scope_free(effects ? effects->s : NULL);
}

const char *bw_effects_id(const bw_effects *effects, size_t index)
{
	return js_str(json_array_get(effects->list, index), "id");
}

bw_outcome bw_effects_outcome(const bw_effects *effects, size_t index)
{
	EACH_ROW(name, outcome_names)
		if (js_says(json_array_get(effects->list, index), "status", *name))
			return (bw_outcome)(name - outcome_names);
	return BW_OUTCOME_UNKNOWN;
}

const char *bw_effects_json(const bw_effects *effects)
{
	return effects->json;
}
