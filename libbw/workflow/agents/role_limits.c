#include "workflow/agents/role_limits.h"

#include "base/text.h"
#include "workflow/core/objects.h"
#include "workflow/tasks/tasks.h"

struct bounds {
	strs allowed, barred;
};

static struct bounds bounds_of(work *w, const char *role)
{
	const struct document *doc = str_eq(role, "implement") ? document_active(w) : NULL;

	return doc ? (struct bounds){ doc->outline.scope, doc->outline.barred } : (struct bounds){ 0 };
}

/* Where both lists cover a path, the one that names it more closely decides. */
static bool may_write(const struct bounds *bounds, const char *path)
{
	EACH(allowed, bounds->allowed) {
		bool holds = work_covers(&(strs){ allowed, 1 }, path);

		for (size_t i = 0; holds && i < bounds->barred.len; i++)
			holds = !work_covers(&(strs){ &bounds->barred.at[i], 1 }, path) ||
			        path_inside(*allowed, bounds->barred.at[i]);
		if (holds)
			return true;
	}
	return false;
}

static const char *describe_limit(scope *s, const char *role, const struct bounds *bounds)
{
	if (!str_eq(role, "implement"))
		return str_fmt(s, "the %s agent may not change files", role);
	if (!bounds->allowed.len)
		return "the implement agent may edit only inside the active task's scope, and no task "
		       "document with an open task names one (the parent sets it with --scope on "
		       "`bw task new` or `bw task change`)";
	return str_fmt(s, "the implement agent may edit only inside the active task's scope: %s%s%s",
	               text_some(s, &bounds->allowed), bounds->barred.len ? ", less " : "",
	               text_some(s, &bounds->barred));
}

const char *role_brief(work *w, const char *role)
{
	struct bounds bounds = bounds_of(w, role);

	return str_fmt(w->s, "Enforced: %s. It may not push, merge, release or publish.",
	               describe_limit(w->s, role, &bounds));
}

/* A command is its full name, then its operands: ["review lens", ID, LENS]. */
static bool submits_anothers_lens(scope *s, const strs *command, const char *agent_type)
{
	return command->len > 2 && str_eq(command->at[0], "review lens") &&
	       !str_ends(agent_type, str_fmt(s, "review-%s", str_lower(s, command->at[2])));
}

/* Decisions stay with the parent: an agent that could change the task could widen its own scope. */
static bool takes_parents_decision(scope *s, const json_t *call)
{
	static const char *const parents_commands[] = {
		"task new",       "task add",    "task change",    "task done",    "profile new",
		"profile set",    "profile use", "profile delete", "review start", "review finish",
		"review abandon", "sdd new",     "sdd archive",    "tdd exempt",
	};
	const char *mcp_tool = str_after(strstr(str_or(js_str(call, "tool"), ""), "_bw__"), "_bw__");

	if (str_among(mcp_tool,
	              "task_new task_add task_change task_done review_start review_finish review_abandon"))
		return true;
	EACH_JSON(words, js_get(call, "commands")) {
		strs command = js_strs(s, words);

		EACH_ROW(name, parents_commands)
			if (command.len && str_eq(command.at[0], *name))
				return true;
		if (submits_anothers_lens(s, &command, js_str(call, "agentType")))
			return true;
	}
	return false;
}

const char *role_refusal(work *w, const char *role, const json_t *call)
{
	scope *s = w->s;
	strs paths = js_strs(s, js_get(call, "paths")), actions = js_strs(s, js_get(call, "actions"));
	struct bounds bounds = paths.len ? bounds_of(w, role) : (struct bounds){ 0 };

	if (actions.len)
		return str_fmt(s,
		               "the %s agent may cause no side effect, and this is %s. Report back, "
		               "and leave it to the parent",
		               role, actions.at[0]);
	if (takes_parents_decision(s, call))
		return str_fmt(s,
		               "the %s agent may not change tasks, specs, profiles, TDD or a review "
		               "beyond its own lens. Report back, and leave it to the parent",
		               role);
	if (js_is(call, "reshapes") && !str_eq(role, "implement"))
		return str_fmt(s,
		               "the %s agent may not change files, commits or the branch. Report back, and "
		               "leave it to the parent",
		               role);
	EACH(path, paths) {
		const char *inside = path_inside(path_real(s, *path), w->root);

		/* A shell command may keep scratch files outside the worktree. */
		if (inside ? !may_write(&bounds, inside) : js_is(call, "edit"))
			return str_fmt(s, "%s cannot be written: %s. Report what should change to the parent",
			               text_brief(s, str_or(inside, *path), 200),
			               describe_limit(s, role, &bounds));
	}
	return NULL;
}

const char *role_breach(work *w, const char *role, const char *agent, const char *from, const char *to)
{
	struct bounds bounds = bounds_of(w, role);
	strs changed = { 0 }, beyond = { 0 };

	if (from && to)
		objects_changed(&changed, w, from, to);
	EACH(path, changed)
		if (!may_write(&bounds, *path))
			PUSH(w->s, beyond, *path);
	if (!beyond.len)
		return NULL;
	return str_fmt(
	        w->s,
	        "While subagent %s ran, %s changed, although %s. Unless that was other work going on "
	        "at the same time, look at it with `bw changes --patch`, and undo it or tell the person.",
	        text_brief(w->s, str_or(agent, ""), 40), text_some(w->s, &beyond),
	        describe_limit(w->s, role, &bounds));
}
