#include "workflow/agents/role_limits.h"

#include "base/text.h"
#include "workflow/agents/authors.h"
#include "workflow/agents/messages.h"
#include "workflow/core/objects.h"
#include "workflow/tasks/tasks.h"

struct bounds {
	const struct document *doc;
	strs allowed, barred;
};

static struct bounds bounds_of(work *w, const char *role)
{
	const struct document *doc = str_eq(role, "implement") ? document_active(w) : NULL;

	return (struct bounds){ doc, document_paths(w, doc, PART_SCOPE),
		                document_paths(w, doc, PART_EXCLUDED) };
}

/* Where both lists cover a path, the one that names it more closely decides. */
static bool may_write(const struct bounds *bounds, const char *path)
{
	if (path_matches(path, TASKS_DIR "/*.md") || path_matches(path, CHANGES_DIR "/*/tasks.md"))
		return false;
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
		return str_fmt(s, "the implement agent may edit only inside the active task's scope, and %s",
		               bounds->doc
		                       ? str_fmt(s, "%s states none (the parent sets it with " SET_SCOPE ")",
		                                 text_brief(s, bounds->doc->path, 200))
		                       : "no work is open (the parent starts it with `bw task new NAME "
		                         "--goal TEXT --scope PATH`)");
	return str_fmt(s, "the implement agent may edit only inside the active task's scope: %s%s%s",
	               text_some(s, &bounds->allowed), bounds->barred.len ? ", less " : "",
	               text_some(s, &bounds->barred));
}

const char *role_brief(work *w, const char *role, const char *parent)
{
	scope *s = w->s;
	struct bounds bounds = bounds_of(w, role);
	const char *limit = describe_limit(s, role, &bounds);
	strs prose = bounds.doc ? bounds.doc->outline.sections[PART_CONSTRAINTS].lines : (strs){ 0 };

	if (parent && str_eq(role, "implement") && !bounds.allowed.len)
		inbox_note(s, parent, str_fmt(s, "The subagent can change nothing: %s.", limit));
	return str_fmt(s, "Enforced: %s. It may not push, merge, release or publish.%s%s", limit,
	               prose.len ? " The task document also says: " : "",
	               text_brief(s, strs_join(s, &prose, " / "), 2000));
}

/* A command is its full name, its operands, then its options: ["review lens", ID, LENS, "--file"]. */
static bool oversteps(work *w, const strs *command, const char *agent_type)
{
	const char *last = NULL;
	bool edits = false;

	for (size_t i = 1; i < command->len; i++) {
		last = str_starts(command->at[i], "--") ? last : command->at[i];
		edits |= str_among(command->at[i], "--set --add --remove --exclude");
	}
	if (str_eq(command->at[0], "task resume") && last) {
		const struct document *named = document_named(w, last), *active = document_active(w);

		return !named || !active || !str_eq(named->path, active->path);
	}
	if (str_eq(command->at[0], "review lens") && last)
		return !str_ends(agent_type, str_fmt(w->s, "review-%s", str_lower(w->s, last)));
	return str_eq(command->at[0], "task scope") && edits;
}

/* Decisions stay with the parent: an agent that could change the task could widen its own scope. */
static bool takes_parents_decision(work *w, const json_t *call)
{
	scope *s = w->s;
	static const char *const parents_commands[] = {
		"task new",       "task add",    "task change",    "task done",    "profile new",
		"profile set",    "profile use", "profile delete", "review start", "review finish",
		"review abandon", "sdd new",     "sdd archive",    "tdd exempt",
	};
	const char *tool = str_or(js_str(call, "tool"), "");
	const char *mcp_tool = str_or(str_after(strstr(tool, "_bw__"), "_bw__"), str_after(tool, "mcp_bw_"));
	const char *input = str_or(js_str(call, "input"), ""),
	           *name = js_str(js_parse_foreign(s, input, strlen(input)), "name");

	if (str_among(mcp_tool, "task_new task_add task_change task_done task_scope review_start "
	                        "review_finish review_abandon") ||
	    (str_eq(mcp_tool, "task_resume") && name &&
	     oversteps(w, &(strs){ (const char *[]){ "task resume", name }, 2 }, NULL)))
		return true;
	EACH_JSON(words, js_get(call, "commands")) {
		strs command = js_strs(s, words);

		EACH_ROW(parents, parents_commands)
			if (command.len && str_eq(command.at[0], *parents))
				return true;
		if (command.len && oversteps(w, &command, js_str(call, "agentType")))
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
	if (takes_parents_decision(w, call))
		return str_fmt(
		        s,
		        "the %s agent may not choose or change tasks, specs, profiles, TDD or a review "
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

const char *role_breach(work *w, const char *role, const json_t *run)
{
	const char *agent = js_str(run, "agent");
	const json_t *session = session_here(w, js_str(run, "session"));
	struct bounds bounds = bounds_of(w, role);
	documents docs = documents_list(w);
	strs changed = { 0 }, beyond = { 0 };

	if (js_str(run, "startTree") && js_str(run, "tree"))
		objects_changed(&changed, w, js_str(run, "startTree"), js_str(run, "tree"));
	EACH(path, changed)
		if (!may_write(&bounds, *path) && author_of(w, session, NULL, *path) != BY_ANOTHER)
			PUSH(w->s, beyond, *path);
	/* The trees leave these out, and one of them holds the agent's own limits. */
	EACH(doc, docs)
		if (author_of(w, session, agent, doc->path) >= BY_CALL &&
		    path_exists(path_join(w->s, w->root, doc->path)))
			strs_add_once(w->s, &beyond, doc->path);
	if (!beyond.len)
		return NULL;
	return str_fmt(
	        w->s,
	        "While subagent %s ran, %s changed, although %s. Unless that was other work going on "
	        "at the same time, look at it with `bw changes --patch`, and undo it or tell the person.",
	        text_brief(w->s, str_or(agent, ""), 40), text_some(w->s, &beyond),
	        describe_limit(w->s, role, &bounds));
}
