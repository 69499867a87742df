/* Before a tool: decide, and reserve what was admitted, under one lock. */
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/evidence.h"
#include "gate/reading.h"

#include <stdlib.h>

typedef VEC(struct site *) site_list;

static void apply(struct gate *g, const facts *known)
{
	static const facts none;

	if (memcmp(known, &none, sizeof(none)) != 0)
		gate_tighten(g, decide(known).decision, decide(known).why);
}

static void apply_all(struct gate *g, const call *c)
{
	apply(g, &c->whole);
	for (size_t i = 0; i < c->line.steps.len; i++)
		apply(g, &c->steps[i]);
	EACH(deed, c->deeds)
		apply(g, &deed->known);
}

static void judge_text(struct gate *g, call *c)
{
	scope *s = g->s;

	if (c->line.over_limit)
		c->whole.why[FACT_OVER_LIMIT] =
		        str_fmt(s,
		                "this line is refused unread, because %s. Split it, or put "
		                "long text in a file",
		                c->line.over_limit);
	EACH(site, g->sites)
		if (c->line.opaque)
			fact_of_rule(
			        s, &c->whole, (*site)->policy, NULL,
			        str_fmt(s, "this line may hide a side effect, because %s", c->line.opaque));
	call_guard(g, c);

	struct advice advice = workflow_limit_agent(g, c);

	if (advice.decision != BW_ALLOW)
		c->whole.why[FACT_WORKFLOW_DENIES] = advice.reason;
}

static void add_site(scope *s, site_list *sites, struct site *site)
{
	EACH(each, *sites)
		if (*each == site)
			return;
	PUSH(s, *sites, site);
}

static int by_ledger(const void *a, const void *b)
{
	return strcmp((*(struct site *const *)a)->repo->state_dir,
	              (*(struct site *const *)b)->repo->state_dir);
}

/* In one order for everyone, so that two hooks never wait for each other. */
static site_list sites_of(struct gate *g, const call *c)
{
	site_list sites = { 0 };

	add_site(g->s, &sites, g->home);
	EACH(deed, c->deeds)
		add_site(g->s, &sites, deed->site);
	EACH(trial, c->trials)
		add_site(g->s, &sites, trial->site);
	qsort((void *)sites.at, sites.len, sizeof(*sites.at), by_ledger);
	return sites;
}

static bool shares_ledger(const site_list *sites, size_t i)
{
	return i && by_ledger(&sites->at[i - 1], &sites->at[i]) == 0;
}

static int unlock_all(scope *s, const site_list *sites)
{
	int code = 0;

	for (size_t i = 0; i < sites->len; i++)
		if (code < 0)
			ledger_unlock(s, sites->at[i]->ledger);
		else
			code = ledger_close(s, sites->at[i]->ledger);
	return code;
}

static int lock_all(struct gate *g, const site_list *sites)
{
	for (size_t i = 0; i < sites->len; i++) {
		int code = 0;

		if (shares_ledger(sites, i))
			sites->at[i]->ledger = sites->at[i - 1]->ledger;
		else
			code = g->dry ? site_read(g->s, sites->at[i]) : site_lock(g->s, sites->at[i]);
		for (size_t held = 0; code < 0 && held < i; held++)
			ledger_unlock(g->s, sites->at[held]->ledger);
		TRY(code);
	}
	return 0;
}

/* The runs of checks in @p site that this call begins. */
static json_t *open_runs(struct gate *g, const call *c, const struct site *site)
{
	scope *s = g->s;
	json_t *runs = js_array(s);
	struct snapshot *before = NULL;

	EACH(trial, c->trials) {
		const struct step *step = c->line.steps.at[trial->step];

		if (trial->site != site)
			continue;
		if (!before && !trial->exclusion.name && site_snapshot(&before, s, site) < 0) {
			gate_mishap(g, "look at the files, so this check will not count");
			return js_array(s);
		}
		strs args = mask_words(s, trial->check->args.len ? trial->check->args.at : LIST(NULL));
		const char *typed_in = call_dir(g, step->typed_in),
		           *text = gate_storable(s, step_text(s, step), 500);
		const char *from = typed_in ? path_inside(path_real(s, typed_in), site->repo->root) : NULL;
		json_t *run =
		        js_object(s, "kind:s command:s tool:s dir:s excluded:S advice:S", trial->check->kind,
		                  gate_storable(s, c->text, 500), trial->check->tool, trial->dir,
		                  trial->exclusion.name, trial->exclusion.advice);

		args.len = args.len > 32 ? 32 : args.len;
		EACH(arg, args)
			*arg = str_clip(s, *arg, 200);
		js_set(s, run, "args:l blamed:B rerun:s", &args,
		       trial->dir && proof_blames(&c->line, trial->step) &&
		               path_is_dir(call_dir(g, trial->check->dir)),
		       from && !str_eq(from, ".") ? str_fmt(s, "cd %s && %s", text_quote(s, from), text)
		                                  : text);
		run_open(s, run, site, before);
		js_add(s, runs, run);
	}
	return runs;
}

/* A hook that is delivered twice gives its first answer again. */
static bool answered_before(struct gate *g, const site_list *sites)
{
	const json_t *earlier = NULL;

	EACH(site, *sites) {
		const json_t *state = (*site)->ledger->state,
		             *own = state_call(state, call_key(g), (*site)->repo->worktree);

		EACH_JSON(id, js_get(own, "actions"))
			if (!js_says(state_find(state, "actions", "id", json_string_value(id)), "status",
			             "pending"))
				return false;
		earlier = js_get(own, "actions") ? own : earlier;
	}
	if (!js_says(earlier, "digest", call_digest(g)))
		return false;
	g->decision = BW_ALLOW;
	gate_tighten(g, js_str(earlier, "asked") ? BW_ASK : BW_ALLOW, js_str(earlier, "asked"));
	return true;
}

/* Where the host cannot ask, the person answers with `bw approve`, for this very call and target. */
static void ask_through_ledger(struct gate *g, const call *c)
{
	scope *s = g->s;
	struct ledger *ledger = g->home->ledger;
	strs parts = { 0 };

	strs_add_all(s, &parts, LIST(call_digest(g), g->event.cwd));
	EACH(deed, c->deeds)
		PUSH(s, parts, js_str(deed->data, "key"));
	const char *key = hash_name(s, parts.at), *reason = strs_join(s, &g->reasons, "; ");
	const json_t *ask = state_find(ledger->state, "asks", "key", key);
	const char *id = ask ? str_copy(s, js_str(ask, "id")) : str_fmt(s, "ask_%.8s", hash_uuid(s));
	json_t *data = site_record(s, g->home, &g->who);

	js_set(s, data, "id:s", id);
	if (js_is(ask, "granted")) {
		ledger_add(s, ledger, "ask.used", data);
		g->decision = BW_ALLOW;
		return;
	}
	js_set(s, data, "key:s command:s reason:s", key, gate_storable(s, c->text, 2000),
	       gate_storable(s, reason, 500));
	if (!ask)
		ledger_add(s, ledger, "ask.made", data);
	gate_tighten(g, BW_DENY,
	             str_fmt(s,
	                     "%s. This host cannot ask, so stop and tell the person: "
	                     "`bw approve %s` in their own terminal admits this call once",
	                     reason, id));
}

static void note_refusal(struct gate *g, const call *c)
{
	json_t *data = site_record(g->s, g->home, &g->who);

	js_set(g->s, data, "decision:s reason:s tool:s command:s target:s", policy_decision_name(g->decision),
	       gate_storable(g->s, strs_join(g->s, &g->reasons, "; "), 1000), g->event.tool_name,
	       gate_storable(g->s, g->event.command, 500),
	       g->event.tool == BW_TOOL_EDIT && c->written.len ? c->written.at[0] : NULL);
	ledger_add(g->s, g->home->ledger, "tool.gated", data);
}

static void reserve(struct gate *g, const call *c, const site_list *sites, const json_t *runs)
{
	scope *s = g->s;
	const char *key = str_or(call_key(g), hash_uuid(s));
	strs roots = { 0 };

	EACH(site, *sites)
		if (*site != g->home)
			PUSH(s, roots, (*site)->repo->root);
	for (size_t i = 0; i < sites->len; i++) {
		const struct site *site = sites->at[i];
		json_t *data = site_record(s, site, &g->who), *ids = js_array(s);

		EACH(deed, c->deeds)
			if (deed->site == site) {
				js_set(s, deed->data, "call:s", key);
				ledger_add(s, site->ledger, "action.begun", deed->data);
				js_add(s, ids, js_get(deed->data, "id"));
			}
		js_set(s, data, "call:s digest:s toolUseId:s recallKey:S transcriptPath:S actions:o runs:o",
		       key, call_digest(g), g->event.call, g->event.recall_key, g->event.transcript, ids,
		       json_array_get(runs, i));
		js_set(s, data, "elsewhere:O asked:S",
		       site == g->home && roots.len ? js_list(s, &roots) : NULL,
		       g->decision == BW_ASK ? gate_storable(s, strs_join(s, &g->reasons, "; "), 1000)
		                             : NULL);
		ledger_add(s, site->ledger, "call.begun", data);
	}
}

static void record(struct gate *g, const call *c, const site_list *sites, const json_t *runs)
{
	if (g->decision == BW_ASK && g->event.cannot_ask)
		ask_through_ledger(g, c);
	EACH(site, *sites)
		session_note(g, *site, call_writes(g, c, *site));
	if (g->decision != BW_ALLOW)
		note_refusal(g, c);
	if (g->decision != BW_DENY && (c->deeds.len || c->trials.len))
		reserve(g, c, sites, runs);
}

static int admit(struct gate *g, call *c)
{
	site_list sites = sites_of(g, c);
	json_t *runs = js_array(g->s);
	bool live = !g->dry && g->decision != BW_DENY;

	EACH(site, sites)
		if (live && (c->deeds.len || c->line.opaque))
			TRY(calls_settle(g, *site));
	deeds_describe(g, c);
	deeds_require(g, c);
	EACH(site, sites)
		js_add(g->s, runs, live ? open_runs(g, c, *site) : js_array(g->s));
	TRY(lock_all(g, &sites));
	if (live && answered_before(g, &sites))
		return unlock_all(g->s, &sites);
	if (c->line.opaque)
		fact_of_ledger(g->s, &c->whole, g->home, "a line that may hide a side effect");
	deeds_recall(g, c);
	apply_all(g, c);
	if (!g->dry)
		record(g, c, &sites, runs);
	return unlock_all(g->s, &sites);
}

static void fail_closed(struct gate *g, call *c)
{
	if (c->deeds.len || c->line.opaque || g->decision == BW_ASK)
		gate_tighten(g, BW_DENY,
		             str_fmt(g->s,
		                     "no side effect may start while bw cannot keep its record: %s. "
		                     "Other work can go on; tell the person",
		                     g->s->message));
	else if (g->decision == BW_ALLOW)
		gate_mishap(g, "record this check, so it will not count");
}

void gate_before_tool(struct gate *g)
{
	call *c = call_read(g);

	if (!g->home)
		return;
	judge_text(g, c);
	apply_all(g, c);
	if (c->deeds.len || c->trials.len || c->line.opaque || g->decision != BW_ALLOW) {
		if (admit(g, c) < 0)
			fail_closed(g, c);
	}
	if (g->dry)
		g->explanation = call_explain(g, c);
	else
		EACH(site, g->sites)
			session_touch(g, *site, call_writes(g, c, *site));
}
