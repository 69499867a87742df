/* From the facts about a call to its verdict, and the record of a refusal. */
#include "gate/tool_call.h"

static void decide_on(struct gate *g, const struct tool_call *c, facts known)
{
	const struct fact *fact = deciding_fact(known);

	if (known.len && fact_decision(fact) != BW_ALLOW)
		gate_tighten(g, fact_decision(fact), fact_sentence(g->s, c, fact));
}

void call_decide(struct gate *g, const struct tool_call *c)
{
	decide_on(g, c, c->whole);
	for (size_t i = 0; i < c->line.steps.len; i++)
		decide_on(g, c, c->steps[i]);
	EACH(proposed, c->actions)
		decide_on(g, c, proposed->known);
}

/* Where the host cannot ask, the person answers with `bw approve`, for this very call and target. */
static void ask_through_ledger(struct gate *g, const struct tool_call *c)
{
	scope *s = g->s;
	struct ledger *ledger = g->home->ledger;
	strs parts = { 0 };

	strs_add_all(s, &parts, LIST(call_digest(g), g->event.cwd));
	EACH(proposed, c->actions)
		PUSH(s, parts, proposed->action.key);
	const char *key = hash_name(s, parts.at), *reason = strs_join(s, &g->reasons, "; ");
	const struct ask *ask = FIND(each, ledger->state->asks, str_eq(each->key, key));
	const char *id = ask ? ask->id : str_fmt(s, "ask_%.8s", hash_uuid(s));
	struct actor who = worktree_actor(g->home, &g->who);

	if (ask && ask->granted) {
		ledger_add(s, ledger, RECORD_ASK_USED, &(struct ask){ who, id });
		g->decision = BW_ALLOW;
		return;
	}
	if (!ask)
		ledger_add(s, ledger, RECORD_ASK_MADE,
		           &(struct ask){ who, id, key, gate_storable(s, c->text, 2000),
		                          gate_storable(s, reason, 500) });
	gate_tighten(
	        g, BW_DENY,
	        str_fmt(s,
	                "%s. %s, so stop and tell the person: `bw approve %s` in their own terminal admits "
	                "this call once",
	                reason,
	                g->watching ? "Nobody can be asked from inside a program" : "This host cannot ask",
	                id));
}

void call_record_refusal(struct gate *g, const struct tool_call *c)
{
	scope *s = g->s;

	if (g->decision == BW_ASK && g->event.cannot_ask)
		ask_through_ledger(g, c);
	if (g->decision != BW_ALLOW)
		ledger_add(
		        s, g->home->ledger, RECORD_CALL_REFUSED,
		        &(struct refusal){
		                worktree_actor(g->home, &g->who), policy_decision_name(g->decision),
		                gate_storable(s, strs_join(s, &g->reasons, "; "), 1000), g->event.tool_name,
		                gate_storable(s, g->event.command, 500),
		                g->event.tool == BW_TOOL_EDIT && c->written.len ? c->written.at[0] : NULL });
}

void call_fail_closed(struct gate *g, struct tool_call *c)
{
	bool guarded = false;

	EACH(proposed, c->actions)
		guarded |= !policy_only_records(proposed->worktree->policy, proposed->words->kind);
	if (guarded || c->line.opaque || g->decision == BW_ASK)
		gate_tighten(g, BW_DENY,
		             str_fmt(g->s,
		                     "no side effect may start while bw cannot keep its record: %s. "
		                     "Other work can go on; tell the person",
		                     g->s->message));
	else if (g->decision == BW_ALLOW)
		gate_warn(g, c->runs.len ? "record this check, so it will not count, nor will an earlier pass"
		                         : "record this side effect");
	EACH(run, c->runs)
		if (g->decision != BW_DENY && !g->dry && !g->watching)
			spool_note_loss(g->s, run->worktree->repo, run->kind);
}
