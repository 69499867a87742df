#include "workflow/focus.h"

#include "base/text.h"
#include "workflow/objects.h"
#include "workflow/task.h"

static strs scope_of(work *w, const char *role)
{
	const struct document *doc = str_eq(role, "implement") ? document_active(w) : NULL;

	return doc ? doc->outline.scope : (strs){ 0 };
}

static const char *limit_of(scope *s, const char *role, const strs *allowed)
{
	if (!str_eq(role, "implement"))
		return str_fmt(s, "the %s agent may not change files", role);
	if (!allowed->len)
		return "the implement agent may edit only inside the active task's scope, and no task "
		       "document with an open task names one (the parent sets it with --scope on "
		       "`bw task new` or `bw task change`)";
	return str_fmt(s, "the implement agent may edit only inside the active task's scope: %s",
	               text_some(s, allowed));
}

const char *focus_brief(work *w, const char *role)
{
	strs allowed = scope_of(w, role);

	return str_fmt(w->s, "Enforced: %s. It may not push, merge, release or publish.",
	               limit_of(w->s, role, &allowed));
}

const char *focus_refusal(work *w, const char *role, const json_t *call)
{
	scope *s = w->s;
	strs paths = js_strs(s, js_get(call, "paths")), actions = js_strs(s, js_get(call, "actions"));
	strs allowed = paths.len ? scope_of(w, role) : (strs){ 0 };

	if (actions.len)
		return str_fmt(s,
		               "the %s agent may cause no side effect, and this is %s. Report back, "
		               "and leave it to the parent",
		               role, actions.at[0]);
	if (js_is(call, "steers"))
		return str_fmt(s,
		               "the %s agent may not change tasks, specs, profiles, TDD or a review "
		               "beyond its own lens. Report back, and leave it to the parent",
		               role);
	EACH(path, paths) {
		const char *inside = path_inside(path_real(s, *path), w->root);

		/* A shell command may keep scratch files outside the worktree. */
		if (inside ? !work_covers(&allowed, inside) : js_is(call, "edit"))
			return str_fmt(s, "%s cannot be written: %s. Report what should change to the parent",
			               text_brief(s, str_or(inside, *path), 200),
			               limit_of(s, role, &allowed));
	}
	return NULL;
}

const char *focus_breach(work *w, const char *role, const char *agent, const char *from, const char *to)
{
	strs allowed = scope_of(w, role), changed = { 0 }, beyond = { 0 };

	if (from && to)
		objects_changed(&changed, w, from, to);
	EACH(path, changed)
		if (!work_covers(&allowed, *path))
			PUSH(w->s, beyond, *path);
	if (!beyond.len)
		return NULL;
	return str_fmt(
	        w->s,
	        "While subagent %s ran, %s changed, although %s. Unless that was other work going on "
	        "at the same time, look at it with `bw changes --patch`, and undo it or tell the person.",
	        text_brief(w->s, str_or(agent, ""), 40), text_some(w->s, &beyond),
	        limit_of(w->s, role, &allowed));
}
