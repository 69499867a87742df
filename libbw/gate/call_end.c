/* How a call ended: from the host's report, from its transcript, or from the end of the turn. */
#include "base/mask.h"
#include "gate/actions.h"
#include "gate/claims.h"
#include "gate/evidence.h"
#include "gate/prelude.h"
#include "kinds/kinds.h"
#include "ledger/search.h"
#include "rules/fresh.h"

const char *call_key(const struct gate *g)
{
	return g->event.call ? hash_name(g->s, LIST(g->who.host, str_or(g->who.session, ""), g->event.call))
	                     : NULL;
}

const char *call_digest(const struct gate *g)
{
	const bw_event *event = &g->event;

	if (event->tool == BW_TOOL_SHELL)
		return hash_name(g->s, LIST(mask_text(g->s, event->command)));
	return hash_name(g->s, LIST(event->tool_name, mask_text(g->s, event->input)));
}

/* The watcher saw a check fail, and only a pass would have let the line go on. */
static bool never_started(const struct action *action, const struct open_call *call,
                          const struct call_end *end)
{
	return action->after_check && !action->started_by && end->result == BW_RESULT_EXITED &&
	       end->exit_code && FIND(run, call->runs, run->seen_failing);
}

static void take_outcome(scope *s, const struct worktree *worktree, const struct open_call *call,
                         const struct action *action, const struct call_end *end,
                         struct probe_result confirmed)
{
	if (never_started(action, call, end))
		confirmed =
		        (struct probe_result){ PROBE_ABSENT,
			                       "a check before it on the line failed, so it never started" };
	struct action_update outcome = action_confirmed_outcome(s, action, end, confirmed);
	enum record_type type = outcome_record(action, &outcome, end);

	outcome.method = type == RECORD_ACTION_RECONCILED ? "host" : NULL;
	if (type)
		ledger_add(s, worktree->ledger, type, &outcome);
}

static void end_action(struct gate *g, struct worktree *worktree, const struct open_call *call,
                       const char *id, const struct action_update *bound, const struct call_end *end,
                       struct probe_result confirmed)
{
	scope *s = g->s;
	struct action *action = state_action(worktree->ledger->state, id);

	if (!action && search_action(&action, s, worktree->ledger, id) < 0)
		return;
	if (bound && action_is_open(action))
		ledger_add(s, worktree->ledger, RECORD_ACTION_BOUND, bound);
	if (!action->seen_ending)
		take_outcome(s, worktree, call, action, end, confirmed);
	if (call_end_is_final(end) && action_blocks(worktree, action) && !action->expect &&
	    state_action(worktree->ledger->state, id))
		PUSH(s, g->context,
		     str_fmt(s, "No other side effect may start, because %s.", action_trouble(s, action)));
}

static void advise_on_run(struct gate *g, const struct worktree *worktree, const struct check_run *run)
{
	if (run_proves(run) == BW_EVIDENCE_FAILED ||
	    (run_proves(run) == BW_EVIDENCE_FRESH && run->coverage.needed) ||
	    !strs_has(&worktree->policy->require, run->kind) || run->excluded == EXCLUDED_COMPANIONS ||
	    run->excluded == EXCLUDED_INTERRUPTED ||
	    evidence_status(g->s, worktree, run->kind, run->after) == BW_EVIDENCE_FRESH)
		return;
	const char *why = run_proves(run) == BW_EVIDENCE_FRESH
	                          ? "this pass ran only a part of a command that has failed. "
	                            "Run the whole of it"
	                          : run_complaint(g->s, worktree, run);

	strs_add_once(g->s, &g->context,
	              str_fmt(g->s, "The required check %s is still open: %s.", run->kind, why));
}

static bool has_runs_in(const struct open_call *call, const struct worktree *worktree)
{
	return call->runs.len && str_eq(call->who.worktree, worktree->repo->worktree_name);
}

/* The watcher has recorded it. Or it would have, had the check started, and the line itself proves nothing.
 */
static bool left_to_watcher(const struct worktree *worktree, const struct open_call *call,
                            const struct check_run *run, const struct call_end *end)
{
	const struct session *session = worktree_session(worktree, &call->who);
	bool trusted = run->wrapped && (run->excluded == EXCLUDED_BACKGROUND ||
	                                (session && strs_has(&session->watched_programs, run->wrapped)));

	return run->seen.known ||
	       (trusted && (run->excluded || end->exit_code) && !(end->tests && end->tests->failed));
}

static run_list finish_runs(struct gate *g, const struct worktree *worktree, const struct open_call *call,
                            const struct call_end *end)
{
	struct snapshot *files = NULL;
	run_list runs = { 0 };
	size_t testing = 0;

	EACH_OF(begun, call->runs)
		testing += check_runs_tests(worktree->policy, begun->kind);
	EACH_OF(begun, call->runs) {
		struct check_run *run = COPY(g->s, *begun);
		struct call_end own = *end;

		/* The output of a line with several cannot be told apart. */
		own.tests = testing == 1 ? end->tests : NULL;
		own.output_seen &= testing == 1;
		if (left_to_watcher(worktree, call, begun, &own))
			continue;
		if (!files && worktree_snapshot(&files, g->s, worktree) < 0) {
			gate_warn(g, "look at the files, so this check does not count");
			EACH_OF(lost, call->runs)
				spool_note_loss(g->s, worktree->repo, lost->kind);
			break;
		}
		run->who = call->who;
		run->tool_use_id = call->tool_use_id;
		run_close(g->s, run, worktree, files, &own);
		PUSH(g->s, runs, run);
	}
	return runs;
}

/* The results and the end of the call are written together, so a crash loses neither alone. */
static int record_end(struct gate *g, struct worktree *worktree, const struct open_call *call,
                      const struct call_end *end, run_list runs)
{
	scope *s = g->s;
	bool ran = end->result == BW_RESULT_EXITED || end->result == BW_RESULT_ENDED;
	bool listed = state_call(worktree->ledger->state, call->key, call->who.worktree);
	VEC(struct action_update *) bindings = { 0 };
	VEC(struct probe_result) confirmed = { 0 };

	EACH_OF(id, call->actions) {
		struct action *action = state_action(worktree->ledger->state, id);

		action = action && !action->seen_ending ? COPY(s, *action) : NULL;
		PUSH(s, bindings,
		     ran && action && action->binding && !action->detached && !action->bound
		             ? action_bind(s, worktree, action)
		             : NULL);
		PUSH(s, confirmed,
		     action ? action_confirm(s, worktree, action, end) : (struct probe_result){ 0 });
	}
	TRY(worktree_lock(s, worktree));
	/* Another hook has ended it meanwhile. */
	if (listed && !state_call(worktree->ledger->state, call->key, call->who.worktree))
		return ledger_close(s, worktree->ledger);
	for (size_t i = 0; i < call->actions.len; i++)
		end_action(g, worktree, call, call->actions.at[i], bindings.at[i], end, confirmed.at[i]);
	EACH_OF(run, runs)
		ledger_add(s, worktree->ledger, RECORD_CHECK_RUN, run);
	if (call_end_is_final(end))
		ledger_add(s, worktree->ledger, RECORD_CALL_ENDED,
		           &(struct open_call){ call->who, call->key, .tool_use_id = call->tool_use_id });
	TRY(ledger_close(s, worktree->ledger));
	if (call->actions.len)
		claims_publish(s, worktree);
	EACH_OF(run, runs)
		advise_on_run(g, worktree, run);
	EACH_OF(begun, call->runs)
		if (begun->seen.known && has_runs_in(call, worktree))
			advise_on_run(g, worktree, run_at(s, worktree, begun->seen.value));
	if (call_end_is_final(end))
		prelude_unwrap(g, call->key);
	return 0;
}

int call_record_end(struct gate *g, struct worktree *worktree, const struct open_call *call,
                    const struct call_end *end)
{
	bool ran = end->result == BW_RESULT_EXITED || end->result == BW_RESULT_ENDED;
	run_list runs =
	        ran && has_runs_in(call, worktree) ? finish_runs(g, worktree, call, end) : (run_list){ 0 };
	int code = record_end(g, worktree, call, end, runs);

	/* A failure that is dropped would leave an earlier pass fresh. */
	if (code < 0 && code != BW_ELEDGER && runs.len)
		worktree_spool_runs(g->s, worktree, runs);
	return code;
}

static bool worth_recalling(const struct gate *g, const struct worktree *worktree,
                            const struct open_call *call)
{
	if (!str_eq(call->who.host, g->who.host) || str_eq(call->key, call_key(g)))
		return false;
	return FIND(id, call->actions, state_action(worktree->ledger->state, id)) ||
	       (same_session(&g->who, &call->who) && has_runs_in(call, worktree));
}

static int recall_unreported(struct gate *g, struct worktree *worktree)
{
	TRY(worktree_read_sound(g->s, worktree));
	if (!g->event.recall)
		return 0;
	const struct ledger_state *first_read = worktree->ledger->state;
	strs context = g->context;

	g->context = (strs){ 0 };
	EACH_OF(call, first_read->calls) {
		const char *id = str_or(call->recall_key, call->tool_use_id);
		struct call_end end = { 0 };

		if (!id || !worth_recalling(g, worktree, call) ||
		    !state_call(worktree->ledger->state, call->key, call->who.worktree))
			continue;
		end.result = g->event.recall(&end.exit_code, id, call->transcript, g->event.recall_arg);
		/* A check that came to its end is left for the worktree whose files it ran on. */
		bool theirs =
		        end.result == BW_RESULT_EXITED && call->runs.len && !has_runs_in(call, worktree);

		if (end.result != BW_RESULT_UNKNOWN && !theirs)
			TRY(call_record_end(g, worktree, call, &end));
	}
	/* Advice on an old call would read as if it were about this one. */
	g->context = context;
	return 0;
}

bool calls_await_check(const struct gate *g, const struct worktree *worktree)
{
	return FIND(call, worktree->ledger->state->calls,
	            same_session(&g->who, &call->who) && has_runs_in(call, worktree));
}

int calls_settle(struct gate *g, struct worktree *worktree)
{
	TRY(recall_unreported(g, worktree));
	return actions_reconcile(NULL, g->s, worktree, call_key(g));
}

static struct action *left_waiting(const struct gate *g, const struct worktree *worktree)
{
	EACH_OF(action, worktree->ledger->state->actions)
		if (same_session(&g->who, &action->who) && str_eq(action->who.agent, g->who.agent) &&
		    action->status == BW_OUTCOME_PENDING && !action->background)
			return action;
	return NULL;
}

int calls_close_turn(struct gate *g, struct worktree *worktree, bool probe)
{
	TRY(recall_unreported(g, worktree));
	prelude_unwrap(g, NULL);
	if (left_waiting(g, worktree)) {
		TRY(worktree_lock(g->s, worktree));
		for (const struct action *action; (action = left_waiting(g, worktree));) {
			struct action_update end =
			        action_update_of(action, BW_OUTCOME_UNKNOWN,
			                         "the turn ended, and the host never said whether it ran");

			ledger_add(g->s, worktree->ledger, RECORD_ACTION_ENDED, &end);
		}
		TRY(ledger_close(g->s, worktree->ledger));
	}
	return probe ? actions_reconcile(NULL, g->s, worktree, NULL) : 0;
}
