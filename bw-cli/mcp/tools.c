#include "mcp/tools.h"

#include "command.h"
#include "output.h"
#include "questions.h"

#include <bw/workflow.h>

static const char *text(const struct tool_call *call, const char *name)
{
	return json_string_value(json_object_get(call->arguments, name));
}

static const char **texts(const struct tool_call *call, const char *name)
{
	return js_strs(command_scope, js_get(call->arguments, name)).at;
}

static json_t *session_id(const struct tool_call *c)
{
	return ASK(bw_session_id, c->repo);
}

static json_t *session_list(const struct tool_call *c)
{
	(void)c;
	return ASK(bw_session_list);
}

static json_t *send_message(const struct tool_call *c)
{
	return ASK(bw_session_send, NULL, text(c, "session_id"), text(c, "message"));
}

static json_t *status(const struct tool_call *c)
{
	return with_attestation(ASK(bw_repo_status, c->repo), c->repo);
}

static json_t *task_list(const struct tool_call *c)
{
	return ASK(bw_task_list, c->repo);
}

static json_t *task_resume(const struct tool_call *c)
{
	return ASK(bw_task_resume, c->repo, text(c, "name"));
}

static json_t *task_show(const struct tool_call *c)
{
	return ASK(bw_task_show, c->repo, text(c, "name"));
}

static bw_task_edit edit_of(const struct tool_call *c)
{
	return (bw_task_edit){ .size = sizeof(bw_task_edit),
		               .why = text(c, "why"),
		               .goal = text(c, "goal"),
		               .next_step = text(c, "next_step"),
		               .scope = texts(c, "scope"),
		               .add = texts(c, "add"),
		               .reopen = texts(c, "reopen"),
		               .drop = texts(c, "drop"),
		               .problem = text(c, "problem"),
		               .constraints = texts(c, "constraints"),
		               .acceptance = texts(c, "acceptance"),
		               .exclude = texts(c, "exclude") };
}

static json_t *task_new(const struct tool_call *c)
{
	const bw_task_edit edit = edit_of(c);

	return ASK(bw_task_start, c->repo, text(c, "name"), &edit);
}

static json_t *task_add(const struct tool_call *c)
{
	return ASK(bw_task_add, c->repo, text(c, "name"), text(c, "text"));
}

static json_t *task_done(const struct tool_call *c)
{
	return ASK(bw_task_done, c->repo, text(c, "name"), text(c, "id"), text(c, "manual"));
}

static json_t *task_change(const struct tool_call *c)
{
	const bw_task_edit edit = edit_of(c);

	return ASK(bw_task_change, c->repo, text(c, "name"), &edit);
}

static json_t *task_scope(const struct tool_call *c)
{
	strs paths = js_strs(command_scope, js_get(c->arguments, "set"));

	strs_add_all(command_scope, &paths, texts(c, "add"));
	return ask_scope(c->repo, text(c, "name"),
	                 (bw_task_edit){ .why = text(c, "why"),
	                                 .scope = paths.at,
	                                 .exclude = texts(c, "exclude"),
	                                 .unlist = texts(c, "remove"),
	                                 .replace_scope = js_get(c->arguments, "set") != NULL });
}

static json_t *review_start(const struct tool_call *c)
{
	return ASK(bw_review_start, c->repo, text(c, "base"), text(c, "risk"));
}

static json_t *review_list(const struct tool_call *c)
{
	return ASK(bw_review_list, c->repo);
}

static json_t *review_show(const struct tool_call *c)
{
	return ASK(bw_review_show, c->repo, text(c, "id"));
}

static json_t *review_diff(const struct tool_call *c)
{
	return ASK(bw_review_diff, c->repo, text(c, "id"));
}

static json_t *review_lens(const struct tool_call *c)
{
	const char *findings = js_dump(command_scope, js_get(c->arguments, "findings"));

	return ASK(bw_review_lens, c->repo, text(c, "id"), text(c, "lens"), findings, strlen(findings));
}

static json_t *review_finish(const struct tool_call *c)
{
	return ASK(bw_review_finish, c->repo, text(c, "id"));
}

static json_t *review_abandon(const struct tool_call *c)
{
	return ASK(bw_review_abandon, c->repo, text(c, "id"));
}

// clang-format off
#define DIRECTORY { "directory", "A folder in the worktree, if not where the session started" }
#define TASK_NAME { "name", "A task document or spec change; otherwise the active one" }
#define REVIEW_ID { "id", "The review's id; otherwise the one that is open" }
#define EXCLUDE { "exclude", "Paths to leave alone", false, TEXTS }
#define CONTENT { "problem", "What is wrong today, and why it matters" }, EXCLUDE, \
	{ "constraints", "Rules that the work must keep to", false, TEXTS }, \
	{ "acceptance", "Ways to tell that it is done", false, TEXTS }, { "add", "New tasks", false, TEXTS }

const struct tool tools[] = {
	{ "orchestrator_session_id", "The id of this session.", TAKES_REPO, true, session_id },
	{ "orchestrator_list", "The ids of this user's live sessions, this one included.",
	  NO_REPO, true, session_list },
	{ "orchestrator_send_message",
	  "Hand another live session a message, once. It carries no authority. Accepted does not mean read.",
	  NO_REPO, false, send_message,
	  { { "session_id", "From orchestrator_list", true }, { "message", "At most 8 KiB", true } } },
	{ "status", "Which required checks are fresh, and which side effects are open. Runs nothing.",
	  NEEDS_REPO, true, status, { DIRECTORY } },

	{ "task_list", "Every task document and open spec change, with its tasks and their proof.",
	  NEEDS_REPO, true, task_list, { DIRECTORY } },
	{ "task_resume", "Where the work stands: scope, open tasks, stale proof and the next step.",
	  NEEDS_REPO, true, task_resume,
	  { { "name", "A document to make the active one; otherwise the one that is" }, DIRECTORY } },
	{ "task_show", "A whole document: problem, scope, constraints, acceptance, tasks and evidence.",
	  NEEDS_REPO, true, task_show, { TASK_NAME, DIRECTORY } },
	{ "task_scope", "Change the paths that the implement agent may write.", NEEDS_REPO, false, task_scope,
	  { TASK_NAME, { "set", "Paths or globs that replace the scope", false, TEXTS },
	    { "add", "Paths or globs to add", false, TEXTS }, EXCLUDE,
	    { "remove", "Paths to take off either list", false, TEXTS }, { "why", "The reason" }, DIRECTORY } },
	{ "task_new", "Start a task document for substantial work.", NEEDS_REPO, false, task_new,
	  { { "name", "The task document's name", true }, { "goal", "What is to be true at the end", true },
	    { "scope", "The paths or globs that may change", false, TEXTS }, CONTENT, DIRECTORY } },
	{ "task_add", "Add a task to a document.", NEEDS_REPO, false, task_add,
	  { TASK_NAME, { "text", "The task, on one line", true }, DIRECTORY } },
	{ "task_done", "Tick a task. It is refused unless the required checks are fresh.",
	  NEEDS_REPO, false, task_done,
	  { TASK_NAME, { "id", "The task's id", true }, { "manual", "Why no check can cover it" },
	    DIRECTORY } },
	{ "task_change", "Apply an accepted change of plan to a document, and record the reason.",
	  NEEDS_REPO, false, task_change,
	  { TASK_NAME, { "why", "The reason", true }, { "goal", "A new goal" },
	    { "next_step", "A new next step" }, { "scope", "Paths or globs to add", false, TEXTS },
	    CONTENT, { "reopen", "Ids of finished tasks", false, TEXTS },
	    { "drop", "Ids of open tasks", false, TEXTS }, DIRECTORY } },

	{ "review_start", "Freeze the files for review. The answer names the lenses that must report.",
	  NEEDS_REPO, false, review_start,
	  { { "base", "The revision to compare with, or none" },
	    { "risk", "low, medium or high; it can only raise the tier" }, DIRECTORY } },
	{ "review_list", "The reviews, newest first.", NEEDS_REPO, true, review_list, { DIRECTORY } },
	{ "review_show", "A review's state, findings and next step.",
	  NEEDS_REPO, true, review_show, { REVIEW_ID, DIRECTORY } },
	{ "review_diff", "The frozen change, as a patch.",
	  NEEDS_REPO, true, review_diff, { REVIEW_ID, DIRECTORY } },
	{ "review_lens", "Submit one lens's findings.", NEEDS_REPO, false, review_lens,
	  { REVIEW_ID, { "lens", "One of the review's pending lenses", true },
	    { "findings", "Each has a severity: blocker, critical, warning or suggestion. The first two also "
	                  "have a causal_disposition: introduced, behavior-activated, worsened, pre-existing, "
	                  "base-only or unknown. Other keys are kept.", true, OBJECTS }, DIRECTORY } },
	{ "review_finish", "Weigh the findings or, after them, the correction.",
	  NEEDS_REPO, false, review_finish, { REVIEW_ID, DIRECTORY } },
	{ "review_abandon", "Give up a review. It yields no receipt.",
	  NEEDS_REPO, false, review_abandon, { REVIEW_ID, DIRECTORY } },
	{ 0 },
};
// clang-format on
