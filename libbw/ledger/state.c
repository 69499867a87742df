#include "ledger/state.h"

#include "ledger/record.h"
#include "rules/fresh.h"

enum {
	MOST_MINOR = 32,
	MOST_CALLS = 64,
	MOST_CONTENTS = 48,
	MOST_TALLIES = 256,
	MOST_SESSIONS = 24,
	MOST = 32
};

struct fold {
	scope *s;
	json_t *state, *data;
	const char *type;
	int64_t where;
};

const char *worktree_of(const json_t *data)
{
	return str_or(js_str(data, "worktree"), "");
}

json_t *state_find(const json_t *state, const char *list, const char *key, const char *value)
{
	json_t *found = NULL;

	EACH_JSON(item, js_get(state, list))
		found = value && js_says(item, key, value) ? item : found;
	return found;
}

static bool is_session(const json_t *session, const char *host, const char *id)
{
	return id && js_says(session, "session", id) && js_says(session, "host", host);
}

json_t *state_session(const json_t *state, const char *host, const char *id, const char *worktree)
{
	EACH_JSON(session, js_get(state, "sessions"))
		if (is_session(session, host, id) && (!worktree || str_eq(worktree_of(session), worktree)))
			return session;
	return NULL;
}

json_t *state_call(const json_t *state, const char *key, const char *worktree)
{
	json_t *found = NULL;

	EACH_JSON(call, js_get(state, "calls"))
		if (key && js_says(call, "call", key) && str_eq(worktree_of(call), worktree))
			found = call;
	return found;
}

static json_t *own_session(const struct fold *f)
{
	return state_session(f->state, js_str(f->data, "host"), js_str(f->data, "session"),
	                     worktree_of(f->data));
}

static void forget(json_t *list, const json_t *unwanted)
{
	EACH_JSON(item, list)
		if (item == unwanted) {
			json_array_remove(list, item_at);
			return;
		}
}

/* Put @p item last, and drop the oldest if the list is then too long. */
static void remember(const struct fold *f, json_t *owner, const char *name, json_t *item, size_t most)
{
	json_t *list = js_array_at(f->s, owner, name);

	forget(list, js_hold(f->s, item));
	js_add(f->s, list, item);
	if (json_array_size(list) > most)
		json_array_remove(list, 0);
}

static void count(const struct fold *f, json_t *object, const char *key)
{
	js_set(f->s, object, str_fmt(f->s, "%s:I", key), js_int(object, key) + 1);
}

json_t *action_new(scope *s, json_t *begun)
{
	js_set(s, begun, "status:s at:S", "pending", js_str(begun, "begunAt"));
	return begun;
}

bool action_is_open(const json_t *action)
{
	return js_says(action, "status", "pending") || js_says(action, "status", "unknown");
}

void action_apply(scope *s, json_t *action, const char *type, const json_t *data)
{
	const char *outcome = js_str(data, "outcome");
	bool unreported = js_says(action, "status", "pending") || js_is(action, "awaiting");

	if (str_among(type, "action.bound action.adopted")) {
		js_take(s, action, data, "effects expect impossible target location");
		json_object_del(action, "late");
	} else if (str_eq(type, "action.probed")) {
		js_take(s, action, data, "detail");
	} else if (str_among(outcome, "success failed unknown") &&
	           (str_eq(type, "action.reconciled") ||
	            (str_eq(type, "action.ended") && (unreported || str_eq(outcome, "success"))))) {
		js_set(s, action, "status:s detail:s awaiting:b", outcome, js_str(data, "detail"),
		       js_is(data, "awaitingCompletion") ||
		               js_says(data, "detail", "no result was recorded"));
	}
}

static void action_begun(const struct fold *f)
{
	json_t *actions = js_array_at(f->s, f->state, "actions"), *oldest_minor = NULL;
	size_t minor = 0;

	if (!js_str(f->data, "id") || !js_str(f->data, "kind") ||
	    state_find(f->state, "actions", "id", js_str(f->data, "id")))
		return;
	js_add(f->s, actions, action_new(f->s, f->data));
	if (!js_get(f->data, "effects"))
		js_set(f->s, f->state, "legacy:b", true);
	EACH_JSON(action, actions)
		if (js_is(action, "minor") && !minor++)
			oldest_minor = action;
	if (minor > MOST_MINOR)
		forget(actions, oldest_minor);
}

static void action_changed(const struct fold *f)
{
	json_t *action = state_find(f->state, "actions", "id", js_str(f->data, "id"));

	if (!action)
		return;
	action_apply(f->s, action, f->type, f->data);
	if (!action_is_open(action))
		forget(js_get(f->state, "actions"), action);
}

static void call_begun(const struct fold *f)
{
	remember(f, f->state, "calls", f->data, MOST_CALLS);
}

static void call_ended(const struct fold *f)
{
	forget(js_get(f->state, "calls"),
	       state_call(f->state, js_str(f->data, "call"), worktree_of(f->data)));
}

static void count_run(const struct fold *f, const char *kind, const char *content)
{
	json_t *session = own_session(f);
	bw_evidence_status proves = run_proves(f->data);

	if (!session)
		return;
	json_t *counts = js_object_at(f->s, js_object_at(f->s, session, "counts"), kind);

	count(f, counts, "runs");
	if (!js_says(counts, "content", content))
		count(f, counts, "trees");
	js_set(f->s, counts, "content:s failing:I", content,
	       proves == BW_EVIDENCE_FRESH ? 0 : js_int(counts, "failing") + (proves == BW_EVIDENCE_FAILED));
}

static void evidence_recorded(const struct fold *f)
{
	const char *kind = js_str(f->data, "kind"), *definition = js_str(f->data, "definition");
	const char *content = content_name(f->s, js_str(f->data, "treeAfter"), js_get(f->data, "scopeAfter"),
	                                   js_str(f->data, "hiddenAfter"));
	json_t *tally = NULL, *oldest = NULL;
	size_t others = 0;

	if (!kind)
		return;
	EACH_JSON(each, js_get(f->state, "tallies")) {
		if (!js_says(each, "kind", kind) || !str_eq(worktree_of(each), worktree_of(f->data)))
			continue;
		if (js_says(each, "content", content) && js_says(each, "definition", definition))
			tally = each;
		else if (!others++)
			oldest = each;
	}
	if (others >= MOST_CONTENTS)
		forget(js_get(f->state, "tallies"), oldest);
	if (!tally)
		tally = js_object(f->s, "worktree:S kind:s content:s definition:S",
		                  js_str(f->data, "worktree"), kind, content, definition);
	tally_add(f->s, tally, f->data, f->where);
	remember(f, f->state, "tallies", tally, MOST_TALLIES);
	count_run(f, kind, content);
}

/* A session that is resumed or compacted keeps its first tree. */
static void session_started(const struct fold *f)
{
	json_t *session = own_session(f), *sessions = js_array_at(f->s, f->state, "sessions"), *ended = NULL;

	if (!js_str(f->data, "session") || !js_str(f->data, "host"))
		return;
	/* Subagents do not come back with a session that is resumed. */
	EACH_JSON(each, sessions)
		if (is_session(each, js_str(f->data, "host"), js_str(f->data, "session")) &&
		    (js_get(each, "ended") || !str_eq(js_str(each, "process"), js_str(f->data, "process"))))
			EACH_JSON(agent, js_get(each, "agents"))
				js_set(f->s, agent, "orphaned:b", true);
	session = session ? session : f->data;
	js_take(f->s, session, f->data, "pid process model transcriptPath");
	json_object_del(session, "ended");
	EACH_JSON(each, sessions)
		ended = !ended && js_get(each, "ended") ? each : ended;
	if (json_array_size(sessions) >= MOST_SESSIONS)
		forget(sessions, ended);
	remember(f, f->state, "sessions", session, 4 * (size_t)MOST_SESSIONS);
}

static void session_ended(const struct fold *f)
{
	EACH_JSON(session, js_get(f->state, "sessions"))
		if (is_session(session, js_str(f->data, "host"), js_str(f->data, "session")))
			js_set(f->s, session, "ended:s", str_or(js_str(f->data, "at"), ""));
}

static void session_changed(const struct fold *f)
{
	json_t *session = own_session(f);

	if (!session)
		return;
	if (str_eq(f->type, "session.wrote")) {
		js_set(f->s, session, "wrote:b firstWriter:S", true, js_str(f->data, "agent"));
	} else if (str_eq(f->type, "turn.ended")) {
		js_set(f->s, session, "sentBack:b toldPolicy:S", false, js_str(f->data, "toldPolicy"));
		js_set(f->s, session, "lastTree:S", js_str(f->data, "tree"));
		js_take(f->s, session, f->data, "model effort tokens");
	} else {
		count(f, session, "blocks");
		js_set(f->s, session, "sentBack:b", true);
		remember(f, session, "blockedAt", js_text(f->s, str_or(js_str(f->data, "content"), "")), 8);
	}
}

static void agent_changed(const struct fold *f)
{
	json_t *session = state_session(f->state, js_str(f->data, "host"), js_str(f->data, "session"), NULL);
	json_t *agent = state_find(session, "agents", "agent", js_str(f->data, "agent"));

	if (!session || !js_str(f->data, "agent"))
		return;
	if (!agent) {
		agent = js_object(f->s, "");
		js_take(f->s, agent, f->data,
		        str_eq(f->type, "agent.started") ? "agent at worktree tree" : "agent worktree");
		remember(f, session, "agents", agent, MOST);
	}
	js_take(f->s, agent, f->data, "agentType model effort tokens handOff result outcome");
	json_object_del(agent, "ended");
	json_object_del(agent, "endTree");
	json_object_del(agent, "orphaned");
	if (str_eq(f->type, "agent.stopped"))
		js_set(f->s, agent, "ended:s endTree:S", js_str(f->data, "at"), js_str(f->data, "tree"));
}

static void policy_seen(const struct fold *f)
{
	json_t *session = own_session(f);

	forget(js_get(f->state, "policies"),
	       state_find(f->state, "policies", "worktree", worktree_of(f->data)));
	remember(f, f->state, "policies",
	         js_object(f->s, "worktree:s digest:s where:I", worktree_of(f->data),
	                   js_str(f->data, "digest"), f->where),
	         MOST);
	if (session)
		js_set(f->s, session, "sawPolicy:b", true);
}

static void ask_changed(const struct fold *f)
{
	json_t *ask = state_find(f->state, "asks", "id", js_str(f->data, "id"));

	if (str_eq(f->type, "ask.made"))
		remember(f, f->state, "asks", f->data, MOST / 2);
	else if (str_eq(f->type, "ask.used"))
		forget(js_get(f->state, "asks"), ask);
	else if (ask)
		js_set(f->s, ask, "granted:b", true);
}

static void ledger_adopted(const struct fold *f)
{
	if (js_str(f->data, "from"))
		js_put(f->s, js_object_at(f->s, f->state, "imports"), js_str(f->data, "from"), f->data);
	else
		json_object_del(f->state, "legacy");
}

/* A record that was lost may have been the failure that cancelled an earlier pass. */
static void ledger_repaired(const struct fold *f)
{
	json_t *kept = js_array(f->s);

	EACH_JSON(tally, js_get(f->state, "tallies"))
		if (!js_get(tally, "pass") || js_int(tally, "pass") >= js_int(f->data, "soundFromByte"))
			js_add(f->s, kept, tally);
	js_put(f->s, f->state, "tallies", kept);
}

static const struct {
	const char *types;
	void (*fold)(const struct fold *f);
} folds[] = {
	{ "evidence.recorded", evidence_recorded },
	{ "call.begun", call_begun },
	{ "tool.consumed", call_ended },
	{ "action.begun", action_begun },
	{ "action.ended action.reconciled action.bound action.probed action.adopted", action_changed },
	{ "session.started", session_started },
	{ "session.ended", session_ended },
	{ "session.wrote turn.ended completion.blocked", session_changed },
	{ "agent.started agent.stopped", agent_changed },
	{ "policy.seen", policy_seen },
	{ "ask.made ask.granted ask.used", ask_changed },
	{ "ledger.adopted", ledger_adopted },
	{ "ledger.repaired", ledger_repaired },
};

void state_fold(scope *s, json_t *state, const json_t *record, int64_t where)
{
	const char *type = js_str(record, "type");

	if (!type || js_int(record, "v") > LEDGER_VERSION)
		return;
	EACH_ROW(row, folds)
		if (str_among(type, row->types)) {
			row->fold(&(struct fold){ s, state, record_data(s, record), type, where });
			return;
		}
}
