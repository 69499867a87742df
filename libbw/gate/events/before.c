/* Before a tool: decide, and reserve what was admitted, under one lock. */
#include "base/clock.h"
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/call_times.h"
#include "gate/claims.h"
#include "gate/evidence.h"
#include "gate/patience.h"
#include "gate/prelude.h"
#include "gate/tool_call.h"

#include <stdlib.h>

typedef VEC(struct worktree *) worktree_list;

static void gather_text_facts(struct gate *g, struct tool_call *c)
{
	if (c->line.over_limit)
		PUSH(g->s, c->whole, (struct fact){ FACT_OVER_LIMIT, .cause = c->line.over_limit });
	EACH_OF(worktree, g->worktrees)
		if (c->line.opaque)
			PUSH(g->s, c->whole,
			     fact_of_rule(worktree->policy,
			                  policy_rule(worktree->policy, NULL, clock_now())));
	call_guard(g, c);
	discard_gather_facts(g, c);

	const char *refusal = extension_limit_agent(g, c);

	if (refusal)
		PUSH(g->s, c->whole, (struct fact){ FACT_WORKFLOW_DENIES, .cause = refusal });
}

static void add_worktree(scope *s, worktree_list *worktrees, struct worktree *worktree)
{
	REMOVE(*worktrees, worktree);
	PUSH(s, *worktrees, worktree);
}

static int by_ledger(const void *a, const void *b)
{
	return strcmp((*(struct worktree *const *)a)->repo->state_dir,
	              (*(struct worktree *const *)b)->repo->state_dir);
}

/* In one order for everyone, so that two hooks never wait for each other. */
static worktree_list worktrees_of(struct gate *g, const struct tool_call *c)
{
	worktree_list worktrees = { 0 };

	add_worktree(g->s, &worktrees, g->home);
	EACH(proposed, c->actions)
		add_worktree(g->s, &worktrees, proposed->worktree);
	EACH(run, c->runs)
		add_worktree(g->s, &worktrees, run->worktree);
	qsort((void *)worktrees.at, worktrees.len, sizeof(*worktrees.at), by_ledger);
	return worktrees;
}

static bool shares_ledger(const worktree_list *worktrees, size_t i)
{
	return i && worktrees->at[i - 1] && worktrees->at[i] &&
	       by_ledger(&worktrees->at[i - 1], &worktrees->at[i]) == 0;
}

static int unlock_all(scope *s, const worktree_list *worktrees)
{
	int code = 0;

	for (size_t i = 0; i < worktrees->len; i++)
		if (code < 0)
			ledger_unlock(s, worktrees->at[i]->ledger);
		else
			code = ledger_close(s, worktrees->at[i]->ledger);
	return code;
}

static int lock_all(struct gate *g, const worktree_list *worktrees)
{
	for (size_t i = 0; i < worktrees->len; i++) {
		int code = 0;

		if (shares_ledger(worktrees, i))
			worktrees->at[i]->ledger = worktrees->at[i - 1]->ledger;
		else
			code = g->dry ? worktree_read(g->s, worktrees->at[i])
			              : worktree_lock(g->s, worktrees->at[i]);
		for (size_t held = 0; code < 0 && held < i; held++)
			ledger_unlock(g->s, worktrees->at[held]->ledger);
		TRY(code);
	}
	return 0;
}

/* Another session's side effect is usually over in a moment, which is better spent waiting than refusing. */
static int lock_when_free(struct gate *g, const struct tool_call *c, const worktree_list *worktrees)
{
	const struct proposed_action *first = c->actions.at;

	for (int64_t last_seen = 0;;) {
		TRY(lock_all(g, worktrees));

		int64_t began = clock_ticks();

		if (first->unrecorded || facts_deny(first->known) ||
		    policy_only_records(first->worktree->policy, first->action.kind) ||
		    !another_is_running(g->s, first->worktree, &g->who, &last_seen))
			return 0;
		TRY(unlock_all(g->s, worktrees));
		clock_sleep(50);
		g->s->waited += clock_ticks() - began;
	}
}

/* A hook that is delivered twice gives its first answer again. */
static bool answered_before(struct gate *g, const worktree_list *worktrees)
{
	const struct open_call *earlier = NULL;

	EACH_OF(worktree, *worktrees) {
		const struct ledger_state *state = worktree->ledger->state;
		const struct open_call *own = state_call(state, call_key(g), worktree->repo->worktree_name);

		if (own &&
		    FIND(id, own->actions,
		         !state_action(state, id) || state_action(state, id)->status != BW_OUTCOME_PENDING))
			return false;
		earlier = own ? own : earlier;
	}
	if (!earlier || !str_eq(earlier->digest, call_digest(g)))
		return false;
	g->decision = BW_ALLOW;
	gate_tighten(g, earlier->asked ? BW_ASK : BW_ALLOW, earlier->asked);
	return true;
}

/* Under the lock: record the call, with its actions, in each worktree that it acts on. */
static void reserve(struct gate *g, const struct tool_call *c, const worktree_list *worktrees,
                    const run_list *runs, bool approved)
{
	scope *s = g->s;
	const char *key = str_or(call_key(g), hash_uuid(s));
	const char *asked =
	        g->decision == BW_ASK ? gate_storable(s, strs_join(s, &g->reasons, "; "), 1000) : NULL;

	EACH_OF(worktree, *worktrees) {
		struct open_call call = { worktree_actor(worktree, &g->who),
			                  key,
			                  call_digest(g),
			                  g->event.call,
			                  g->event.recall_key,
			                  g->event.transcript,
			                  asked,
			                  .runs = *runs++,
			                  .approved = approved };

		EACH_OF(other, *worktrees)
			if (worktree == g->home && other != g->home)
				PUSH(s, call.elsewhere, other->repo->root);
		EACH(proposed, c->actions)
			if (proposed->worktree == worktree && proposed->unrecorded) {
				strs_add_once(s, &call.unrecorded, proposed->action.kind);
			} else if (proposed->worktree == worktree) {
				proposed->action.call = key;
				ledger_add(s, worktree->ledger, RECORD_ACTION_BEGUN, &proposed->action);
				PUSH(s, call.actions, proposed->action.id);
			}
		ledger_add(s, worktree->ledger, RECORD_CALL_BEGUN, &call);
	}

	strs wrapped = { 0 };

	EACH(run, c->runs)
		if (run->wrapped)
			strs_add_once(s, &wrapped, run->wrapped);
	EACH(proposed, c->actions)
		if (proposed->wrapped)
			strs_add_once(s, &wrapped, proposed->wrapped);
	prelude_wrap(g, key, wrapped);
}

static void record_verdict(struct gate *g, const struct tool_call *c, const worktree_list *worktrees,
                           const run_list *runs)
{
	bool needs_person = g->decision == BW_ASK;

	call_record_refusal(g, c);
	EACH_OF(worktree, *worktrees)
		session_note(g, worktree, call_writes(g, c, worktree));
	if (g->decision != BW_DENY && (c->actions.len || c->runs.len))
		reserve(g, c, worktrees, runs, needs_person);
}

static int judge_with_ledger(struct gate *g, struct tool_call *c)
{
	worktree_list worktrees = worktrees_of(g, c);
	VEC(run_list) runs = { 0 };
	bool live = !g->dry && g->decision != BW_DENY;

	EACH_OF(worktree, worktrees)
		if (live && (c->actions.len || c->line.opaque))
			TRY(calls_settle(g, worktree));
	call_prepare_runs(g, c);
	gather_action_facts(g, c);
	gather_delivery_facts(g, c);
	gather_claims(g, c);
	EACH_OF(worktree, worktrees)
		PUSH(g->s, runs, live ? call_open_runs(g, c, worktree) : (run_list){ 0 });
	TRY(live && c->actions.len ? lock_when_free(g, c, &worktrees) : lock_all(g, &worktrees));
	if (live && answered_before(g, &worktrees))
		return unlock_all(g->s, &worktrees);
	EACH_OF(worktree, worktrees)
		if (!g->dry)
			session_note(g, worktree, false);
	gather_ledger_facts(g, c);
	call_decide(g, c);
	if (!g->dry)
		record_verdict(g, c, &worktrees, runs.at);
	TRY(unlock_all(g->s, &worktrees));
	return g->dry || g->decision == BW_DENY ? 0 : call_claim(g, c);
}

void gate_before_tool(struct gate *g)
{
	struct tool_call *c = call_read(g);

	if (!g->home)
		return;
	gather_text_facts(g, c);
	call_decide(g, c);
	if (c->actions.len || c->runs.len || c->line.opaque || g->decision != BW_ALLOW) {
		if (judge_with_ledger(g, c) < 0)
			call_fail_closed(g, c);
	}
	if (!g->dry && g->decision != BW_DENY)
		discard_save(g, c);
	if (g->dry)
		g->explanation = call_explain(g, c);
	else
		EACH(worktree, g->worktrees)
			session_touch(g, *worktree, call_writes(g, c, *worktree));
	call_times_note(g, c);
}
