/* Sessions, turns and subagents begin and end. */
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/actions.h"
#include "gate/evidence.h"
#include "gate/gate.h"

static bool keeps_ledger(const struct site *site)
{
	return site && path_exists(site->repo->state_dir);
}

static const char *required_checks(scope *s, const struct policy *policy)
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
	return str_fmt(s,
	               "Before you finish, these checks must pass on the files as you leave them: %s. %s"
	               "A run counts only if its own exit code ends the line, so put `set -o pipefail;` "
	               "before a pipe.",
	               strs_join(s, &named, ", "),
	               own_commands ? "`bw check` runs those that are not fresh. " : "");
}

static bool needs_gh(const struct site *site)
{
	for (const char *const *kind = LIST("gh-pr-create", "gh-pr-merge", "gh-release"); *kind; kind++) {
		struct policy_rule rule = policy_rule(site->policy, *kind, clock_now());

		if ((rule.own && rule.decision != BW_DENY) ||
		    state_find(site->ledger->state, "actions", "kind", *kind))
			return true;
	}
	return false;
}

static void warn(struct gate *g, const char *warning)
{
	PUSH(g->s, g->context, warning);
	PUSH(g->s, g->notices, warning);
}

static int begin_session(struct gate *g, struct site *site)
{
	scope *s = g->s;
	struct snapshot *files = NULL;

	TRY(calls_settle(g, site));
	snapshot_prune(s, site->repo);
	if (!session_of(g, site) && site_snapshot(&files, s, site) < 0) {
		gate_mishap(g, "look at the files");
		files = NULL;
	}
	TRY(site_lock(s, site));
	session_start(g, site, files);
	site_note_policy(s, site, &g->who);
	TRY(ledger_close(s, site->ledger));
	session_touch(g, site, false);
	EACH_JSON(action, js_get(site->ledger->state, "actions"))
		if (action_blocks(site, action))
			warn(g,
			     str_fmt(s, "No side effect may start, because %s.", action_trouble(s, action)));

	const char *trouble = needs_gh(site) ? github_trouble(s, site->repo->root) : NULL;

	if (trouble)
		warn(g, str_fmt(s,
		                "gh is not usable, so the outcome of a pull request or release cannot be "
		                "looked up: %s.",
		                trouble));
	return 0;
}

void gate_session_start(struct gate *g)
{
	struct site *site = g->home;

	if (!site)
		return;
	if (site->policy->require.len)
		PUSH(g->s, g->context, required_checks(g->s, site->policy));
	if (site->policy->error)
		warn(g, str_fmt(g->s, "Every side effect is denied until a person fixes %s. %s.",
		                BW_POLICY_PATH, site->policy->error));
	if (begin_session(g, site) < 0)
		warn(g, str_fmt(g->s, "Side effects are refused and checks do not count, because %s.",
		                g->s->message));
	workflow_advise(g, site, true, NULL);
}

static int begin_turn(struct gate *g, struct site *site)
{
	TRY(calls_close_turn(g, site, false));
	if (!js_is(session_of(g, site), "sentBack"))
		return 0;
	TRY(site_lock(g->s, site));
	ledger_add(g->s, site->ledger, "turn.ended", site_record(g->s, site, &g->who));
	return ledger_close(g->s, site->ledger);
}

void gate_prompt(struct gate *g)
{
	if (!keeps_ledger(g->home))
		return;
	/* What goes wrong here goes wrong again at the next check or Stop, which say so. */
	begin_turn(g, g->home);
	workflow_advise(g, g->home, false, NULL);
}

static int note_agent(struct gate *g, struct site *site, json_t *data)
{
	scope *s = g->s;
	const bw_event *event = &g->event;
	bool stops = event->type == BW_EVENT_AGENT_STOP;
	struct snapshot *files;

	if (stops)
		TRY(calls_close_turn(g, site, false));
	js_set(s, data, "agentType:S model:S effort:S handOff:S tree:S", event->agent_type, event->model,
	       event->effort, gate_storable(s, event->hand_off, 300),
	       site_snapshot(&files, s, site) < 0 ? NULL : files->tree);
	if (stops)
		js_set(s, data, "outcome:s result:S",
		       event->result == BW_RESULT_ENDED ? "aborted" : "completed",
		       gate_storable(s, event->detail, 300));
	if (event->tokens > 0)
		js_set(s, data, "tokens:I", (int64_t)event->tokens);
	TRY(site_lock(s, site));
	session_note(g, site, false);

	const json_t *session = state_session(site->ledger->state, g->who.host, g->who.session, NULL);
	const json_t *known = js_hold(s, state_find(session, "agents", "agent", g->who.agent));

	/* Hosts also stop nameless helpers of their own that they never announced. */
	if (known || !stops || (event->agent_type && *event->agent_type))
		ledger_add(s, site->ledger, stops ? "agent.stopped" : "agent.started", data);
	js_set(s, data, "startTree:S", js_str(known, "tree"));
	return ledger_close(s, site->ledger);
}

void gate_agent(struct gate *g)
{
	if (!keeps_ledger(g->home) || !g->who.agent)
		return;
	json_t *data = site_record(g->s, g->home, &g->who);

	if (note_agent(g, g->home, data) < 0)
		gate_mishap(g, "record this subagent");
	workflow_advise(g, g->home,
	                workflow_owns_agent(g) ||
	                        (g->event.type == BW_EVENT_AGENT_START && workflow_in_use(g->s, g->home)),
	                data);
}

void gate_session_end(struct gate *g)
{
	if (g->home)
		workflow_advise(g, g->home, true, NULL);
	EACH(each, g->sites) {
		struct site *site = *each;

		if (!g->who.session || !keeps_ledger(site) || site_lock(g->s, site) < 0)
			continue;
		json_t *data = site_record(g->s, site, &g->who);

		js_set(g->s, data, "reason:S", g->event.source);
		ledger_add(g->s, site->ledger, "session.ended", data);
		ledger_close(g->s, site->ledger);
		file_remove(site_marker(g->s, site->repo, &g->who));
	}
}
