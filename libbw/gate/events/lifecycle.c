/* Sessions, turns and subagents begin and end. */
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/actions.h"
#include "gate/evidence.h"
#include "gate/patience.h"
#include "gate/prelude.h"
#include "kinds/kinds.h"

static bool keeps_ledger(const struct worktree *worktree)
{
	return worktree && path_exists(worktree->repo->state_dir);
}

static const char *required_checks(scope *s, const struct policy *policy, bool watched)
{
	strs named = { 0 };
	bool own_commands = true;

	EACH(kind, policy->require) {
		const struct policy_check *check = policy_check(policy, *kind);
		const char *run = check->run_text;

		own_commands &= run != NULL;
		if (!run && check->argv.len)
			run = text_quote_all(s, check->argv.at->at);
		PUSH(s, named, run ? str_fmt(s, "%s (`%s`)", *kind, text_brief(s, run, 200)) : *kind);
	}
	return str_fmt(
	        s, "Before you finish, these checks must pass on the files as you leave them: %s. %s%s",
	        strs_join(s, &named, ", "), own_commands ? "`bw check` runs those that are not fresh. " : "",
	        watched ? "bw sees how they end, so you may pipe their output."
	                : "A run counts only if its own exit code ends the line, so put `set -o pipefail;` "
	                  "before a pipe.");
}

/* Why the outcome of a kind that the policy names, or that is open, could not be looked up. */
static const char *probe_trouble(scope *s, const struct worktree *worktree)
{
	for (const struct kind *const *kind = builtin_kinds; *kind; kind++) {
		struct policy_rule rule = policy_rule(worktree->policy, (*kind)->name, clock_now());

		if ((*kind)->probe_trouble &&
		    ((rule.own && rule.decision != BW_DENY) ||
		     FIND(action, worktree->ledger->state->actions, str_eq(action->kind, (*kind)->name))))
			return (*kind)->probe_trouble(s, worktree->repo->root);
	}
	return NULL;
}

static void tell_both(struct gate *g, const char *warning)
{
	PUSH(g->s, g->context, warning);
	PUSH(g->s, g->notices, warning);
}

static int begin_session(struct gate *g, struct worktree *worktree)
{
	scope *s = g->s;
	struct snapshot *files = NULL;

	TRY(calls_settle(g, worktree));
	prelude_prepare(g);
	witnesses_prune(s);
	snapshot_prune(s, worktree->repo);
	if (!worktree_session(worktree, &g->who) && worktree_snapshot(&files, s, worktree) < 0) {
		gate_warn(g, "look at the files");
		files = NULL;
	}
	TRY(worktree_lock(s, worktree));
	session_start(g, worktree, files);
	worktree_note_policy(s, worktree, &g->who);
	TRY(ledger_close(s, worktree->ledger));
	session_touch(g, worktree, false);
	strs blockers = actions_trouble(s, worktree, false);

	EACH_OF(blocker, blockers)
		tell_both(g, str_fmt(s, "No side effect may start, because %s.", blocker));

	if (was_silent_lately(s, worktree->repo, "sign-in"))
		return 0;
	const char *trouble = probe_trouble(s, worktree);

	note_silence(s, worktree->repo, "sign-in");
	if (trouble)
		tell_both(g, trouble);
	return 0;
}

void gate_session_start(struct gate *g)
{
	struct worktree *worktree = g->home;

	if (!worktree)
		return;
	if (worktree->policy->require.len)
		PUSH(g->s, g->context, required_checks(g->s, worktree->policy, g->event.prelude));
	if (worktree->policy->error)
		tell_both(g, str_fmt(g->s, "Every side effect is denied until a person fixes %s. %s.",
		                     BW_POLICY_PATH, worktree->policy->error));
	if (begin_session(g, worktree) < 0)
		tell_both(g, str_fmt(g->s, "Side effects are refused and checks do not count, because %s.",
		                     g->s->message));
	extension_ask(g, worktree, true, NULL);
}

static int begin_turn(struct gate *g, struct worktree *worktree)
{
	TRY(calls_close_turn(g, worktree, false));
	const struct session *session = worktree_session(worktree, &g->who);

	if (!session || !session->sent_back)
		return 0;
	TRY(worktree_lock(g->s, worktree));
	ledger_add(g->s, worktree->ledger, RECORD_TURN_ENDED,
	           &(struct turn){ worktree_actor(worktree, &g->who) });
	return ledger_close(g->s, worktree->ledger);
}

void gate_prompt(struct gate *g)
{
	if (!keeps_ledger(g->home))
		return;
	/* What goes wrong here goes wrong again at the next check or Stop, which say so. */
	begin_turn(g, g->home);
	extension_ask(g, g->home, false, NULL);
}

/* @param[out] details What the workflow is told of it. */
static int note_agent(struct gate *g, struct worktree *worktree, json_t *details)
{
	scope *s = g->s;
	const bw_event *event = &g->event;
	bool stops = event->type == BW_EVENT_AGENT_STOP;
	struct subagent agent = { worktree_actor(worktree, &g->who),
		                  event->agent_type,
		                  event->model,
		                  event->effort,
		                  gate_storable(s, event->hand_off, 300),
		                  .tokens = event->tokens > 0 ? event->tokens : 0 };
	struct snapshot *files;

	if (stops) {
		TRY(calls_close_turn(g, worktree, false));
		agent.outcome = event->result == BW_RESULT_ENDED ? "aborted" : "completed";
		agent.result = gate_storable(s, event->detail, 300);
	}
	agent.tree = worktree_snapshot(&files, s, worktree) < 0 ? NULL : files->tree;
	TRY(worktree_lock(s, worktree));
	session_note(g, worktree, false);

	const struct subagent *known = state_subagent(worktree->ledger->state, &g->who);

	js_set(s, details, "tree:S startTree:S", agent.tree, known ? known->tree : NULL);
	/* Hosts also stop nameless helpers of their own that they never announced. */
	if (known || !stops || (event->agent_type && *event->agent_type))
		ledger_add(s, worktree->ledger, stops ? RECORD_AGENT_STOPPED : RECORD_AGENT_STARTED, &agent);
	return ledger_close(s, worktree->ledger);
}

void gate_agent(struct gate *g)
{
	if (!keeps_ledger(g->home) || !g->who.agent)
		return;
	json_t *details = js_object(g->s, "");

	if (note_agent(g, g->home, details) < 0)
		gate_warn(g, "record this subagent");
	extension_ask(g, g->home,
	              extension_owns_agent(g) ||
	                      (g->event.type == BW_EVENT_AGENT_START && extension_in_use(g->s, g->home)),
	              details);
}

void gate_session_end(struct gate *g)
{
	if (g->home)
		extension_ask(g, g->home, true, NULL);
	EACH_OF(worktree, g->worktrees) {
		if (!g->who.session || !keeps_ledger(worktree) || worktree_lock(g->s, worktree) < 0)
			continue;
		ledger_add(g->s, worktree->ledger, RECORD_SESSION_ENDED,
		           &(struct turn){ worktree_actor(worktree, &g->who), .reason = g->event.source });
		ledger_close(g->s, worktree->ledger);
		file_remove(worktree_marker(g->s, worktree->repo, &g->who));
	}
}
