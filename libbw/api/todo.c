/* What is left for the person. The status and a session's summary ask the same of their own reports. */
#include "api/handles.h"
#include "base/text.h"

static void add(scope *s, json_t *todo, const char *type, const char *run, const char *text)
{
	js_add(s, todo, js_object(s, "type:s text:s run:s", type, text, run));
}

static const char *brief(scope *s, const json_t *report, const char *key)
{
	return text_brief(s, str_or(js_str(report, key), ""), 100);
}

static void add_caveat(scope *s, json_t *todo, const char *kind, const json_t *caveat)
{
	if (js_is(caveat, "serious"))
		add(s, todo, "caveat", "bw accept", str_fmt(s, "%s: %s", kind, js_str(caveat, "text")));
}

static void add_effect(scope *s, json_t *todo, const json_t *action, bool over)
{
	if (js_says(action, "status", "unknown") || (over && js_says(action, "status", "pending")))
		add(s, todo, "effect", "bw reconcile --ask",
		    str_fmt(s, "it is not known whether `%s` took effect", brief(s, action, "command")));
}

const char *loss_text(scope *s, const json_t *loss)
{
	strs paths = js_strs(s, js_get(loss, "paths"));

	return str_fmt(s, "`%s` destroyed work in %s", brief(s, loss, "command"), text_some(s, &paths));
}

static void add_loss(scope *s, json_t *todo, const json_t *loss)
{
	if (!js_is(loss, "restored") && !js_is(loss, "accepted"))
		add(s, todo, "loss", str_fmt(s, "bw undo %s", text_quote(s, brief(s, loss, "point"))),
		    loss_text(s, loss));
}

static void add_approval(scope *s, json_t *todo, const json_t *ask)
{
	if (!js_is(ask, "granted"))
		add(s, todo, "approval", str_fmt(s, "bw approve %.12s", text_quote(s, brief(s, ask, "id"))),
		    str_fmt(s, "`%s` waits for your approval", brief(s, ask, "command")));
}

json_t *status_todo(scope *s, const json_t *status)
{
	json_t *todo = js_array(s);

	EACH_JSON(caveat, js_get(status, "caveats"))
		add_caveat(s, todo, js_str(caveat, "kind"), caveat);
	EACH_JSON(action, js_get(status, "openActions"))
		add_effect(s, todo, action, false);
	EACH_JSON(loss, js_get(status, "lost"))
		add_loss(s, todo, loss);
	EACH_JSON(ask, js_get(status, "approvals"))
		add_approval(s, todo, ask);
	EACH_JSON(change, js_at(status, "policy.held"))
		add(s, todo, "policy", "bw accept",
		    str_fmt(s, "a looser policy waits for you: %s", json_string_value(change)));
	return todo;
}

/* A check that nothing requires is the person's business only if it is known to fail. */
static void add_check(scope *s, json_t *todo, const json_t *check, bool changed)
{
	const char *kind = js_str(check, "kind");
	const char *why = js_says(check, "status", "failed")      ? "is failing"
	                  : js_says(check, "status", "fresh")     ? NULL
	                  : !changed || !js_is(check, "required") ? NULL
	                  : js_says(check, "status", "missing")
	                          ? "has not run"
	                          : "has not passed on the files that were left";

	EACH_JSON(caveat, js_get(check, "caveats"))
		add_caveat(s, todo, kind, caveat);
	if (why)
		add(s, todo, "check", "bw status", str_fmt(s, "%s %s", kind, why));
}

json_t *summary_todo(scope *s, const json_t *summary)
{
	const json_t *session = js_get(summary, "session");
	const json_t *files = js_get(summary, "files");
	bool changed = js_int(files, "count") > 0 || js_int(files, "checkedOut") > 0, checked = false;
	json_t *todo = js_array(s);

	if (js_is(session, "midTurn"))
		add(s, todo, "turn", "bw status",
		    js_is(session, "over")
		            ? "it ended in the middle of a turn, so its last edits are not shown"
		            : "it is in the middle of a turn, so its last edits are not shown");
	EACH_JSON(check, js_get(summary, "checks")) {
		add_check(s, todo, check, changed);
		checked |= js_is(check, "required") || js_says(check, "status", "fresh");
	}
	if (changed && !checked)
		add(s, todo, "check", "bw changes", "no check passed on the files that it changed");
	EACH_JSON(action, js_get(summary, "effects"))
		add_effect(s, todo, action, js_is(session, "over"));
	EACH_JSON(loss, js_get(summary, "lost"))
		add_loss(s, todo, loss);
	EACH_JSON(ask, js_get(summary, "approvals"))
		add_approval(s, todo, ask);
	if (json_array_size(js_get(summary, "policyChanges")))
		add(s, todo, "policy", "bw policy", "the policy changed; see that it says what you want");
	return todo;
}
