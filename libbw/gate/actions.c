#include "gate/actions.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/text.h"
#include "ledger/search.h"
#include "probes/probes.h"

/* No host tells when a command that was sent off with `&` ends. */
enum { DETACHED_TIMEOUT = 10 * MINUTE };

json_t *action_record(scope *s, const json_t *action)
{
	json_t *data = js_object(s, "");

	js_take(s, data, action, "id effects");
	return data;
}

json_t *action_bind(scope *s, json_t *action)
{
	const char *dir = js_str(action, "location"), *branch = js_str(action, "branch");
	const struct repo *repo = dir ? repo_find(s, dir) : NULL;
	struct head head = repo ? repo_head(s, repo) : (struct head){ 0 };
	struct aim aim;

	/* A later command on the line may have left the branch. */
	if (repo && branch && !js_is(action, "rebranched") && !str_eq(branch, head.branch))
		head = (struct head){ git_ask(s, repo->root,
			                      LIST("rev-parse", "-q", "--verify",
			                           str_fmt(s, "refs/heads/%s", branch))),
			              branch };
	json_t *now = js_copy(s, action);

	js_set(s, now, "head:s branch:s expect:o", head.commit, head.branch, NULL);
	/* The line may have made the worktree. */
	if (repo && *repo->worktree)
		js_set(s, now, "dir:s", str_or(path_inside(dir, repo->root), dir));
	if (aim_take(&aim, s, &(struct aiming){ .online = true }, now) < 0)
		return NULL;
	json_t *data = js_object(s, "id:s effects:o expect:o impossible:s", js_str(action, "id"), aim.effects,
	                         aim.expect, aim.impossible);

	action_apply(s, action, "action.bound", data);
	return data;
}

bool action_blocks(const struct site *site, const json_t *action)
{
	return action_is_open(action) && !policy_is_minor(site->policy, js_str(action, "kind"));
}

json_t *action_report(scope *s, const struct site *site, const json_t *action)
{
	return js_object(s, "id:s kind:s status:s command:s detail:s blocking:b at:s host:s session:s",
	                 js_str(action, "id"), js_str(action, "kind"), js_str(action, "status"),
	                 js_str(action, "command"), js_str(action, "detail"), action_blocks(site, action),
	                 js_str(action, "at"), js_str(action, "host"), js_str(action, "session"));
}

const char *action_trouble(scope *s, const json_t *action)
{
	const char *id = text_brief(s, js_str(action, "id"), 60), *detail = js_str(action, "detail");
	bool running = js_says(action, "status", "pending") || js_is(action, "awaiting");

	return str_fmt(s,
	               "the outcome of `%s` (%s) is unknown: %s. %s the person can settle it with "
	               "`bw reconcile %.12s --outcome success|failed --note TEXT`",
	               text_brief(s, str_or(js_str(action, "command"), ""), 160), id,
	               text_brief(s, str_or(detail, "it may still be running"), 400),
	               running ? "Wait for it to end; if it has,"
	               : js_get(action, "expect") || js_get(action, "follows")
	                       ? "`bw reconcile` looks again; failing that,"
	                       : "Do not repeat it. After looking at what happened,",
	               id);
}

bool session_is_over(scope *s, const json_t *session)
{
	return js_get(session, "ended") ||
	       platform_process_gone(s, (long)js_int(session, "pid"), js_str(session, "process"));
}

/* A host that kills a shell may leave its children at work. */
static bool process_remains(scope *s, const json_t *action)
{
	strs argv = js_strs(s, js_get(action, "argv"));
	const char *dir = js_str(action, "location"), *verb = NULL;
	const struct repo *repo = dir ? repo_find(s, dir) : NULL;

	EACH(word, argv)
		verb = !verb && str_among(*word, "push pr release publish") ? *word : verb;
	return repo && argv.len && platform_may_be_running(s, repo->root, LIST(argv.at[0], verb));
}

/* While it may still be running, or waiting for a person's yes, absence proves nothing. */
static bool is_over(scope *s, const json_t *state, const json_t *action)
{
	bool reported = js_says(action, "status", "unknown");
	int64_t begun = clock_now();

	clock_parse(&begun, js_str(action, "at"));

	int64_t age = clock_now() - begun;
	bool ended = js_is(action, "detached")
	                     ? age > DETACHED_TIMEOUT
	                     : (reported && !js_is(action, "awaiting")) || age > DAY ||
	                               session_is_over(s, state_session(state, js_str(action, "host"),
	                                                                js_str(action, "session"),
	                                                                worktree_of(action)));

	return ended && !process_remains(s, action);
}

struct inquiry {
	json_t *action, *bound;
	bool over;
	struct trace trace;
};
typedef VEC(struct inquiry) inquiries;

static bool has_failed(scope *s, const struct site *site, const inquiries *earlier, const char *id)
{
	json_t *action;

	EACH(each, *earlier)
		if (js_says(each->action, "id", id))
			return each->over && each->trace.found == TRACE_ABSENT;
	return search_action(&action, s, site->ledger, id) == 0 && js_says(action, "status", "failed");
}

static bool nothing_to_learn(const json_t *action, const char *call)
{
	if (js_says(action, "status", "pending"))
		return call && js_says(action, "call", call);
	return !js_is(action, "awaiting") && !js_is(action, "late") && !js_get(action, "expect") &&
	       !js_get(action, "impossible") && !js_get(action, "follows");
}

static struct inquiry inquire(scope *s, const struct site *site, const inquiries *earlier, const json_t *open)
{
	struct inquiry found = { js_copy(s, open), .over = is_over(s, site->ledger->state, open) };
	const char *follows = js_str(open, "follows");

	if (js_is(open, "late") && (!found.over || !(found.bound = action_bind(s, found.action))))
		return found;
	if (js_str(found.action, "impossible"))
		found.trace = (struct trace){ TRACE_ABSENT, js_str(found.action, "impossible") };
	else if (js_get(found.action, "expect"))
		found.trace = probe_run(s, found.action);
	/* Its own trace comes first: a merge may delete the very branch that the push before it made. */
	if (found.trace.found == TRACE_UNKNOWN && found.over && follows &&
	    has_failed(s, site, earlier, follows))
		found.trace =
		        (struct trace){ TRACE_ABSENT,
			                "the action before it on the line failed, so it never started" };
	if (found.trace.found == TRACE_ABSENT && !found.over)
		found.trace = (struct trace){ TRACE_UNKNOWN, str_fmt(s, "%s yet, but it may still be running",
			                                             found.trace.detail) };
	return found;
}

/* Under the lock. What was learned about an action that has moved on meanwhile is dropped. */
static void conclude(scope *s, struct ledger *ledger, const struct inquiry *inquiry)
{
	const json_t *now = state_find(ledger->state, "actions", "id", js_str(inquiry->action, "id"));
	json_t *data = action_record(s, inquiry->action);
	const char *type = "action.reconciled", *detail = inquiry->trace.detail;

	if (!now || !js_says(now, "status", js_str(inquiry->action, "status")))
		return;
	if (inquiry->bound && js_is(now, "late"))
		ledger_add(s, ledger, "action.bound", inquiry->bound);
	if (inquiry->trace.found != TRACE_UNKNOWN) {
		js_set(s, data, "outcome:s method:s",
		       inquiry->trace.found == TRACE_PRESENT ? "success" : "failed", "probe");
	} else if (inquiry->over && (js_says(now, "status", "pending") || js_is(now, "awaiting"))) {
		type = "action.ended";
		detail = str_or(detail, "it is over, and the host never said how it ended");
		js_set(s, data, "outcome:s exitCode:o", "unknown", NULL);
	} else if (detail && !js_says(now, "detail", detail)) {
		type = "action.probed";
		json_object_del(data, "effects");
	} else {
		return;
	}
	js_set(s, data, "detail:s", detail);
	ledger_add(s, ledger, type, data);
	action_apply(s, inquiry->action, type, data);
}

int actions_reconcile(json_t **out, scope *s, struct site *site, const char *call)
{
	int64_t deadline = s->deadline;
	json_t *actions = js_array(s);
	inquiries made = { 0 };

	/* Probes that hang must leave time for the answer. */
	if (deadline)
		s->deadline = (clock_ticks() + deadline) / 2;
	EACH_JSON(open, js_get(site->ledger->state, "actions"))
		PUSH(s, made,
		     nothing_to_learn(open, call) ? (struct inquiry){ js_copy(s, open) }
		                                  : inquire(s, site, &made, open));
	s->deadline = deadline;
	if (out)
		*out = actions;
	if (!made.len)
		return 0;
	TRY(site_lock(s, site));
	EACH(inquiry, made) {
		conclude(s, site->ledger, inquiry);
		js_add(s, actions, inquiry->action);
	}
	return ledger_close(s, site->ledger);
}
