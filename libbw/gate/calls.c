/* How a call ended: from the host's report, from its transcript, or from the end of the turn. */
#include "base/mask.h"
#include "base/path.h"
#include "gate/actions.h"
#include "gate/evidence.h"
#include "gate/reading.h"
#include "ledger/search.h"
#include "rules/fresh.h"

#define REWRITTEN "another hook rewrote the line, and hid its exit code"

struct ending {
	bw_result result;
	int exit_code;
	const char *detail;
};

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

static bool is_final(const struct ending *end)
{
	return end->result == BW_RESULT_EXITED || end->result == BW_RESULT_ENDED ||
	       end->result == BW_RESULT_NOT_RUN;
}

static const char *why_unknown(scope *s, const json_t *action, const struct ending *end)
{
	if (end->result == BW_RESULT_EXITED && end->exit_code)
		return str_fmt(s, "the line ended with exit code %d", end->exit_code);
	if (end->result == BW_RESULT_EXITED)
		return js_is(action, "detached") ? "it was sent to the background"
		                                 : "the line hid its exit code";
	if (end->detail)
		return gate_storable(s, end->detail, 300);
	return end->result == BW_RESULT_RUNNING ? "it goes on in the background"
	                                        : "the host gave no exit code";
}

/* Only its own exit code 0 is success, and failure needs proof. */
static json_t *action_outcome(scope *s, const json_t *action, const struct ending *end)
{
	const char *outcome = "failed", *detail = NULL, *program = js_str(action, "program");
	bool exited = end->result == BW_RESULT_EXITED;
	json_t *data = action_record(s, action);

	if (exited && !end->exit_code && !js_is(action, "hiddenExit"))
		outcome = "success";
	else if (end->result == BW_RESULT_NOT_RUN)
		detail = "it was refused before it ran";
	else if (is_final(end) && js_str(action, "impossible"))
		detail = js_str(action, "impossible");
	else if (exited && end->exit_code == 127 && program &&
	         !path_finds_program(s, str_or(js_str(action, "location"), "/"), program))
		detail = "its program does not exist";
	else
		outcome = "unknown", detail = why_unknown(s, action, end);
	js_set(s, data, "outcome:s exitCode:o detail:s awaitingCompletion:B", outcome, NULL, detail,
	       str_eq(outcome, "unknown") && (!is_final(end) || js_is(action, "detached")));
	if (exited)
		js_set(s, data, "exitCode:i", end->exit_code);
	return data;
}

static void end_action(struct gate *g, struct site *site, const char *id, json_t *bound,
                       const struct ending *end)
{
	scope *s = g->s;
	json_t *action = js_hold(s, state_find(site->ledger->state, "actions", "id", id));

	/* A probe or a person may have settled it meanwhile, but a late success still has to be known. */
	if (!action && search_action(&action, s, site->ledger, id) < 0)
		return;
	if (bound && action_is_open(action))
		ledger_add(s, site->ledger, "action.bound", bound);

	json_t *data = action_outcome(s, action, end);
	bool waiting = js_says(action, "status", "pending") || js_is(action, "awaiting");

	if (js_says(data, "outcome", "success") ? !js_says(action, "status", "success")
	                                        : waiting && (is_final(end) || !js_is(action, "awaiting"))) {
		ledger_add(s, site->ledger, "action.ended", data);
	} else if (js_says(data, "outcome", "failed") && action_is_open(action)) {
		js_set(s, data, "method:s", "host");
		ledger_add(s, site->ledger, "action.reconciled", data);
	}
	if (is_final(end) && action_blocks(site, action) && !js_get(action, "expect") &&
	    state_find(site->ledger->state, "actions", "id", id))
		PUSH(s, g->context,
		     str_fmt(s, "No other side effect may start, because %s.", action_trouble(s, action)));
}

static json_t *run_outcome(scope *s, const json_t *begun, const json_t *open, const struct ending *end)
{
	json_t *run = js_copy(s, open);

	js_take(s, run, begun, "host session agent worktree toolUseId");
	js_set(s, run, "exitCode:o", NULL);
	json_object_del(run, "blamed");
	if (end->result == BW_RESULT_EXITED)
		js_set(s, run, "exitCode:i", end->exit_code);
	if (!js_get(run, "excluded") && end->result != BW_RESULT_EXITED)
		js_set(s, run, "excluded:s advice:s", "interrupted",
		       str_eq(end->detail, REWRITTEN) ? REWRITTEN : "it was stopped before its end");
	else if (!js_get(run, "excluded") && end->exit_code && !js_is(open, "blamed"))
		js_set(s, run, "excluded:s advice:s", "companions",
		       str_fmt(s, "the line failed, and another of its commands may be the cause. Run `%s`",
		               js_str(run, "rerun")));
	if (js_get(run, "excluded"))
		js_set(s, run, "attributed:b", false);
	return run;
}

static void advise_on_run(struct gate *g, const struct site *site, const json_t *run,
                          const struct snapshot *files)
{
	const char *kind = js_str(run, "kind");

	if (run_proves(run) == BW_EVIDENCE_FAILED || !strs_has(&site->policy->require, kind) ||
	    str_among(js_str(run, "excluded"), "companions interrupted") ||
	    evidence_status(g->s, site, kind, files) == BW_EVIDENCE_FRESH)
		return;
	const char *why = run_proves(run) == BW_EVIDENCE_FRESH
	                          ? "this pass ran only a part of a command that failed on the same files. "
	                            "Run the whole of it"
	                          : run_complaint(g->s, site, run);

	strs_add_once(g->s, &g->context,
	              str_fmt(g->s, "The required check %s is still open: %s.", kind, why));
}

static bool has_runs_in(const json_t *begun, const struct site *site)
{
	return json_array_size(js_get(begun, "runs")) && str_eq(worktree_of(begun), site->repo->worktree);
}

/* The results and the end of the call are written together, so a crash loses neither alone. */
static int end_call(struct gate *g, struct site *site, json_t *begun, const struct ending *end)
{
	scope *s = g->s;
	strs ids = js_strs(s, js_get(js_hold(s, begun), "actions"));
	json_t *bindings = js_object(s, ""), *runs = js_array(s);
	bool ran = end->result == BW_RESULT_EXITED || end->result == BW_RESULT_ENDED;
	struct snapshot *files = NULL;

	EACH(id, ids) {
		const json_t *action = state_find(site->ledger->state, "actions", "id", *id);

		if (ran && js_is(action, "rebind") && !js_is(action, "detached"))
			js_put(s, bindings, *id, action_bind(s, js_copy(s, action)));
	}
	if (ran && has_runs_in(begun, site) && site_snapshot(&files, s, site) < 0) {
		gate_mishap(g, "look at the files, so this check does not count");
		files = NULL;
	}
	EACH_JSON(open, files ? js_get(begun, "runs") : NULL) {
		js_add(s, runs, run_outcome(s, begun, open, end));
		run_close(s, json_array_get(runs, open_at), site, files);
	}
	TRY(site_lock(s, site));
	if (!js_is(begun, "evicted") &&
	    !state_call(site->ledger->state, js_str(begun, "call"), worktree_of(begun)))
		return ledger_close(s, site->ledger);
	EACH(id, ids)
		end_action(g, site, *id, js_get(bindings, *id), end);
	EACH_JSON(run, runs)
		ledger_add(s, site->ledger, "evidence.recorded", run);

	json_t *consumed = js_object(s, "");

	js_take(s, consumed, begun, "host session toolUseId call worktree");
	if (is_final(end))
		ledger_add(s, site->ledger, "tool.consumed", consumed);
	TRY(ledger_close(s, site->ledger));
	EACH_JSON(run, runs)
		advise_on_run(g, site, run, files);
	return 0;
}

static bool is_ours(const struct gate *g, const json_t *data)
{
	return js_says(data, "host", g->who.host) && str_eq(js_str(data, "session"), g->who.session);
}

static json_t *find_call(struct gate *g, const struct site *site)
{
	const json_t *state = site->ledger->state;
	const char *key = call_key(g), *digest = key ? NULL : call_digest(g);
	json_t *found = state_call(state, key, site->repo->worktree), *ids = js_array(g->s);

	EACH_JSON(each, key ? NULL : js_get(state, "calls"))
		if (is_ours(g, each) && js_says(each, "digest", digest) &&
		    str_eq(worktree_of(each), site->repo->worktree))
			found = each;
	/* The list of calls is bounded, but an open action never forgets its own. */
	EACH_JSON(action, key && !found ? js_get(state, "actions") : NULL)
		if (js_says(action, "call", key))
			js_add(g->s, ids, js_get(action, "id"));
	return json_array_size(ids) ? js_object(g->s, "call:s actions:o evicted:b", key, ids, true) : found;
}

/* Another hook may rewrite a line after we have read it, as by adding a pipe. */
static bool lost_exit_code(const struct gate *g, const call *c, const json_t *begun)
{
	EACH(each, c->line.steps) {
		const struct step *step = *each;

		if ((step->checks.len || step->actions.len) && !step->nested &&
		    step->place.exit_masking != SH_DECIDES)
			return js_str(begun, "digest") && !js_says(begun, "digest", call_digest(g));
	}
	return false;
}

static int report_to(struct gate *g, const call *c, struct site *site)
{
	TRY(site_read(g->s, site));

	json_t *begun = find_call(g, site);
	strs elsewhere = js_strs(g->s, js_get(begun, "elsewhere"));
	struct ending end = { g->event.result, g->event.exit_code, g->event.detail };

	EACH(root, elsewhere)
		gate_site(g, *root);
	if (end.result == BW_RESULT_EXITED && lost_exit_code(g, c, begun))
		end = (struct ending){ BW_RESULT_ENDED, .detail = REWRITTEN };
	return begun ? end_call(g, site, begun, &end) : 0;
}

void gate_after_tool(struct gate *g)
{
	const call *c = call_read(g);
	bool by_id_alone = g->event.tool == BW_TOOL_SHELL && !g->event.command;

	/* After a `cd`, the line no longer reads as it did where it started. */
	EACH(step, c->line.steps) {
		by_id_alone |= (*step)->may_write && !str_eq((*step)->place.dir, ".");
		g->made_worktree |=
		        ((*step)->changes & CHANGES_WORKTREE) && g->event.result != BW_RESULT_NOT_RUN;
	}
	/* It was not there to be noted before the call. */
	EACH(site, g->sites)
		if (g->made_worktree && *(*site)->repo->worktree)
			session_touch(g, *site, call_writes(g, c, *site));
	for (size_t i = 0; (by_id_alone || c->deeds.len || c->trials.len) && i < g->sites.len; i++)
		if (path_exists(g->sites.at[i]->repo->state_dir) && report_to(g, c, g->sites.at[i]) < 0)
			gate_mishap(g, "record how this call ended");
	if (g->home)
		workflow_advise(g, g->home, false, NULL);
}

static bool worth_recalling(const struct gate *g, const struct site *site, const json_t *begun)
{
	if (!js_says(begun, "host", g->who.host) || js_says(begun, "call", str_or(call_key(g), "")))
		return false;
	EACH_JSON(id, js_get(begun, "actions"))
		if (state_find(site->ledger->state, "actions", "id", json_string_value(id)))
			return true;
	return is_ours(g, begun) && has_runs_in(begun, site);
}

static int recall(struct gate *g, struct site *site)
{
	TRY(site_read(g->s, site));
	if (ledger_fault(g->s, site->ledger))
		return fail(g->s, BW_ELEDGER, "%s", ledger_fault(g->s, site->ledger));
	if (!g->event.recall)
		return 0;
	const json_t *calls = js_copy(g->s, js_get(site->ledger->state, "calls"));
	strs context = g->context;

	g->context = (strs){ 0 };
	EACH_JSON(begun, calls) {
		const char *id = str_or(js_str(begun, "recallKey"), js_str(begun, "toolUseId"));
		struct ending end = { 0 };

		if (!id || !worth_recalling(g, site, begun))
			continue;
		end.result = g->event.recall(&end.exit_code, id, js_str(begun, "transcriptPath"),
		                             g->event.recall_arg);
		/* A check that came to its end is left for the worktree whose files it ran on. */
		bool theirs = end.result == BW_RESULT_EXITED && json_array_size(js_get(begun, "runs")) &&
		              !has_runs_in(begun, site);

		if (end.result != BW_RESULT_UNKNOWN && !theirs)
			TRY(end_call(g, site, begun, &end));
	}
	/* Advice on an old call would read as if it were about this one. */
	g->context = context;
	return 0;
}

bool calls_await_check(const struct gate *g, const struct site *site)
{
	EACH_JSON(begun, js_get(site->ledger->state, "calls"))
		if (is_ours(g, begun) && has_runs_in(begun, site))
			return true;
	return false;
}

int calls_settle(struct gate *g, struct site *site)
{
	TRY(recall(g, site));
	return actions_reconcile(NULL, g->s, site, call_key(g));
}

static json_t *left_waiting(const struct gate *g, const struct site *site)
{
	json_t *waiting = js_array(g->s);

	EACH_JSON(action, js_get(site->ledger->state, "actions"))
		if (is_ours(g, action) && str_eq(js_str(action, "agent"), g->who.agent) &&
		    js_says(action, "status", "pending") && !js_is(action, "background"))
			js_add(g->s, waiting, action);
	return waiting;
}

int calls_close_turn(struct gate *g, struct site *site, bool probe)
{
	TRY(recall(g, site));
	if (json_array_size(left_waiting(g, site))) {
		TRY(site_lock(g->s, site));

		const json_t *waiting = left_waiting(g, site);

		EACH_JSON(action, waiting) {
			json_t *data = action_record(g->s, action);

			js_set(g->s, data, "outcome:s exitCode:o detail:s", "unknown", NULL,
			       "the turn ended, and the host never said whether it ran");
			ledger_add(g->s, site->ledger, "action.ended", data);
		}
		TRY(ledger_close(g->s, site->ledger));
	}
	return probe ? actions_reconcile(NULL, g->s, site, NULL) : 0;
}
