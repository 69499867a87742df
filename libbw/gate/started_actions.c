/*
 * A side effect that really starts, by whatever program. This is the last place that sees it, and it cannot
 * ask. It goes on if its call was admitted for it, and otherwise meets the rule now.
 */
#include "base/path.h"
#include "base/platform.h"
#include "gate/actions.h"
#include "gate/claims.h"
#include "gate/prelude.h"
#include "gate/watch.h"

#include <stdlib.h>

/* Test suites push too, between repositories that they make, often inside the worktree. A submodule is no
 * such one. */
static bool is_in_guarded_repository(struct gate *g, const struct proposed_action *proposed)
{
	const struct worktree *worktree = proposed->worktree;
	const struct repo *own = repo_find(g->s, call_dir(g, str_or(proposed->words->dir, ".")));

	return own && !worktree->borrowed &&
	       (path_exists(worktree->repo->state_dir) || witnesses_are_live(g->s, worktree->repo)) &&
	       path_inside(own->common_dir, worktree->repo->common_dir);
}

/* A program that has a link meets us again there, unless we are starting that very program. */
static void keep_own_actions(struct gate *g, struct tool_call *c, const struct watch *watch)
{
	size_t kept = 0;

	EACH(proposed, c->actions) {
		const struct step *step = c->line.steps.at[proposed->step];

		if (!is_claim_push(proposed->words->words) && is_in_guarded_repository(g, proposed) &&
		    proposed->worktree == c->actions.at->worktree &&
		    (str_eq(step->program, path_base(watch->program)) || !prelude_links(g->s, step)))
			c->actions.at[kept++] = *proposed;
	}
	c->actions.len = kept;
}

static bool was_started_by(const struct action *action, const strs *ancestors)
{
	return action->started_by && FIND(pid, *ancestors, strtol(pid, NULL, 10) == action->started_by);
}

/* The shell has replaced each substitution by now. */
static bool same_words(strs typed, strs run)
{
	for (size_t i = 0; i < typed.len; i++)
		if (i >= run.len || !(str_eq(typed.at[i], run.at[i]) || str_starts(typed.at[i], "$(")))
			return false;
	return typed.len == run.len;
}

/* The reservation that the hook made for it: by its effect, else by its words, else one whose target was not
 * known. */
static const struct action *admitted_as(const struct gate *g, const struct proposed_action *proposed)
{
	const struct action *best = NULL, *starting = &proposed->action;
	int best_fit = 0;

	EACH_OF(action, proposed->worktree->ledger->state->actions) {
		int fit = same_words(action->argv, starting->argv) + 2 * str_eq(action->key, starting->key) +
		          (action->unresolved && action->argv.len == starting->argv.len);

		if (fit > best_fit && same_session(&action->who, &g->who) &&
		    str_eq(action->kind, starting->kind) && action_may_be_running(action) &&
		    !action->started_by)
			best = action, best_fit = fit;
	}
	return best;
}

/* The others of its own call have yet to start, or are what starts it. */
static bool holds_back(const struct gate *g, const struct action *blocker, const strs *ancestors)
{
	return !same_session(&blocker->who, &g->who) || !action_may_be_running(blocker) ||
	       (blocker->started_by && !was_started_by(blocker, ancestors));
}

static const struct open_call *call_that_admitted(const struct gate *g,
                                                  const struct proposed_action *proposed)
{
	const struct ledger_state *state = proposed->worktree->ledger->state;

	return FIND(call, state->calls,
	            proposed->admitted ? str_eq(call->key, proposed->admitted->call)
	                               : same_session(&call->who, &g->who) &&
	                                         strs_has(&call->unrecorded, proposed->action.kind));
}

/* Keep the facts that the hook could not know, or that no hook has weighed. */
static void drop_settled_facts(const struct gate *g, struct proposed_action *proposed, const strs *ancestors)
{
	const struct action *admitted = proposed->admitted;
	const struct open_call *call = call_that_admitted(g, proposed);
	bool judged = admitted && !admitted->unresolved &&
	              (proposed->target.by_words ||
	               (str_eq(admitted->key, proposed->action.key) && !admitted->binding));
	size_t kept = 0;

	EACH(fact, proposed->known) {
		bool proof = fact->type == FACT_UNPROVED || fact->type == FACT_DELIVERY_UNKNOWN ||
		             fact->type == FACT_WORKFLOW_DENIES;
		bool repeat = fact->type == FACT_DONE || fact->type == FACT_MAYBE_DONE;

		if ((fact->type == FACT_BLOCKED && !holds_back(g, fact->blocker, ancestors)) ||
		    (proof && judged && !admitted->proof_deferred) ||
		    (repeat &&
		     (judged || (fact->type == FACT_DONE && proposed->target.repeats_harmlessly))) ||
		    fact->type == FACT_UNRESOLVED ||
		    (fact_decision(fact) == BW_ASK && call && call->approved))
			continue;
		proposed->known.at[kept++] = *fact;
	}
	proposed->known.len = kept;
	add_action_fact(g->s, proposed, (struct fact){ FACT_RULE_ALLOWS });
}

static void record_start(struct gate *g, struct watch *watch, struct proposed_action *proposed)
{
	struct ledger *ledger = proposed->worktree->ledger;
	const struct action *admitted = proposed->admitted;
	struct action *action = &proposed->action;

	if (!admitted)
		ledger_add(g->s, ledger, RECORD_ACTION_BEGUN, action);
	/* Only the line showed which variables were set for it, and those tell such an action from another.
	 */
	else if (!proposed->target.by_words || admitted->unresolved)
		ledger_add(g->s, ledger, RECORD_ACTION_BOUND,
		           &(struct action_update){ admitted->id, .impossible = action->impossible,
		                                    action->location, action->description, action->effects,
		                                    action->stated, action->expect });
	PUSH(g->s, watch->actions, admitted ? admitted->id : action->id);
	ledger_add(g->s, ledger, RECORD_ACTION_STARTED,
	           &(struct action_update){ LAST(watch->actions), .pid = g->event.pid });
}

static void record_verdict(struct gate *g, struct watch *watch, struct tool_call *c)
{
	call_record_refusal(g, c);
	EACH(proposed, c->actions) {
		const struct action *admitted = proposed->admitted;

		if (proposed->unrecorded)
			continue;
		if (g->decision != BW_DENY) {
			record_start(g, watch, proposed);
		} else if (admitted) {
			struct action_update end = action_update_of(
			        admitted, BW_OUTCOME_FAILED, "it was refused as it was about to start");

			end.method = BY_WATCHER;
			ledger_add(g->s, g->home->ledger, RECORD_ACTION_ENDED, &end);
		}
	}
}

static int judge_start(struct gate *g, struct watch *watch, struct tool_call *c, const strs *ancestors)
{
	scope *s = g->s;
	struct worktree *worktree = g->home;

	if (FIND(action, worktree->ledger->state->actions,
	         action_blocks(worktree, action) && holds_back(g, action, ancestors)))
		actions_reconcile(NULL, s, worktree, NULL);
	gather_delivery_facts(g, c);
	gather_claims(g, c);

	/* In a sandbox, what the hook admitted in full can do without our record. */
	int unlocked = worktree_lock(s, worktree);
	const char *cause = str_copy(s, s->message);

	if (unlocked < 0)
		TRY(worktree_read_sound(s, worktree));
	EACH(proposed, c->actions) {
		const struct action *admitted = admitted_as(g, proposed);

		proposed->admitted = admitted ? COPY(s, *admitted) : NULL;
	}
	gather_ledger_facts(g, c);
	EACH(proposed, c->actions) {
		drop_settled_facts(g, proposed, ancestors);
		if (unlocked < 0 && !proposed->admitted && !proposed->unrecorded)
			add_action_fact(s, proposed,
			                (struct fact){ FACT_BAD_LEDGER,
			                               .cause = str_fmt(s,
			                                                "bw cannot keep its record from here "
			                                                "(%s). Run it as a line of its own",
			                                                cause) });
	}
	call_decide(g, c);
	if (unlocked < 0)
		return 0;
	record_verdict(g, watch, c);
	TRY(ledger_close(s, worktree->ledger));
	return g->decision == BW_ALLOW ? call_claim(g, c) : 0;
}

bw_watch_need watch_begin_actions(struct gate *g, struct watch *watch, struct tool_call *c)
{
	scope *s = g->s;

	keep_own_actions(g, c, watch);
	if (!c->actions.len)
		return BW_WATCH_NOTHING;
	struct worktree *worktree = g->home = watch->worktree = c->actions.at->worktree;
	int code = worktree_read(s, worktree);
	const struct session *session = code < 0 ? NULL : watch_session(g, worktree);
	strs ancestors = platform_ancestors(s, g->event.pid);
	size_t kept = 0;

	if (code == 0 && !session)
		return BW_WATCH_NOTHING;
	if (code == 0) {
		g->who = (struct actor){ session->who.host, session->who.session };
		/* The hook before this call noted the policy, so any other is the call's own work. */
		worktree_hold_policy(s, worktree);
		gather_action_facts(g, c);
		EACH(proposed, c->actions)
			if (!proposed->target.scratch && !FIND(action, worktree->ledger->state->actions,
			                                       str_eq(action->kind, proposed->action.kind) &&
			                                               was_started_by(action, &ancestors)))
				c->actions.at[kept++] = *proposed;
		c->actions.len = kept;
		EACH(proposed, c->actions)
			EACH(fact, proposed->known)
				fact->proposed = proposed;
		code = kept ? judge_start(g, watch, c, &ancestors) : 0;
	}
	if (code < 0)
		call_fail_closed(g, c);
	return g->decision != BW_ALLOW ? BW_WATCH_REFUSE
	       : watch->actions.len    ? BW_WATCH_EXIT
	                               : BW_WATCH_NOTHING;
}

static int end_action(scope *s, struct worktree *worktree, const char *id, const struct call_end *end)
{
	struct action *action = state_action(worktree->ledger->state, id);

	if (!action)
		return 0;
	action = COPY(s, *action);
	/* This is its own exit code, at its own end, whatever the line does with it. */
	action->hidden_exit = action->detached = action->edited_after = false;

	const struct action_update *bound =
	        action->binding && !action->bound ? action_bind(s, worktree, action) : NULL;
	struct action_update outcome =
	        action_confirmed_outcome(s, action, end, action_confirm(s, worktree, action, end));

	if (outcome.outcome == BW_OUTCOME_UNKNOWN && end->exit_code)
		outcome.detail = end->result == BW_RESULT_EXITED
		                         ? str_fmt(s, "it ended with exit code %d", end->exit_code)
		                         : "it was stopped by a signal";
	outcome.method = end->result == BW_RESULT_EXITED ? BY_WATCHER : NULL;
	TRY(worktree_lock(s, worktree));
	if (bound)
		ledger_add(s, worktree->ledger, RECORD_ACTION_BOUND, bound);
	ledger_add(s, worktree->ledger, RECORD_ACTION_ENDED, &outcome);
	return ledger_close(s, worktree->ledger);
}

int watch_end_actions(struct gate *g, const struct watch *watch, const struct call_end *end)
{
	TRY(worktree_read_sound(g->s, watch->worktree));
	EACH_OF(id, watch->actions)
		TRY(end_action(g->s, watch->worktree, id, end));
	claims_publish(g->s, watch->worktree);
	return 0;
}
