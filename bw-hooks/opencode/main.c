/* bw-hook-opencode: the events that the plugin passes on from inside OpenCode, and the gate's verdicts for
 * it. */
#include "hook/hook.h"

#include <string.h>

/* The plugin waits a little longer. */
static const struct hook_event events[] = {
	{ "before_tool", BW_EVENT_BEFORE_TOOL, 110 },
	{ "after_tool", BW_EVENT_AFTER_TOOL, 110 },
	{ "prompt", BW_EVENT_PROMPT, 110 },
	{ "stop", BW_EVENT_STOP, 110 },
	{ "subagent_start", BW_EVENT_AGENT_START, 110 },
	{ "subagent_stop", BW_EVENT_AGENT_STOP, 110 },
	{ "session_start", BW_EVENT_SESSION_START, 110 },
	{ "session_end", BW_EVENT_SESSION_END, 2 },
	{ NULL },
};

/* Of each pair of names, the second is that of OpenCode 1. */
static const struct hook_tool tools[] = {
	{ "shell", "command", BW_TOOL_SHELL, .dir = "workdir", .background = "background" },
	{ "bash", "command", BW_TOOL_SHELL, .dir = "workdir" },
	{ "patch", "patchText", BW_TOOL_EDIT, .read = hook_read_patch },
	{ "apply_patch", "patchText", BW_TOOL_EDIT, .read = hook_read_patch },
	{ "write", "path", BW_TOOL_EDIT, .read = hook_writes_from_home },
	{ "edit", "path", BW_TOOL_EDIT, .read = hook_writes_from_home },
	{ NULL },
};

/* The calls that `execute`, `subagent` and `task` lead to come as calls of their own. */
static const char *const readers[] = { "read",     "grep",      "glob",     "list",  "lsp",
	                               "webfetch", "websearch", "question", "skill", "todowrite",
	                               "execute",  "subagent",  "task",     NULL };

static void respell(struct hook *hook)
{
	hook_alias(json_object_get(hook->payload, "tool_input"), "path", "filePath");
}

static void read_result(bw_event *event, const json_t *payload)
{
	const json_t *code = json_object_get(payload, "exit_code");

	if (hook_is(payload, "state", "refused"))
		event->result = BW_RESULT_NOT_RUN;
	else if (hook_is(payload, "state", "running"))
		event->result = BW_RESULT_RUNNING;
	else if (event->tool != BW_TOOL_SHELL)
		hook_exited(event, hook_is(payload, "state", "completed") ? 0 : 1);
	else if (json_is_integer(code))
		hook_exited(event, (int)json_integer_value(code));
	else
		hook_ended(event, "timed out, killed or ended without an exit code");
}

static void handle(struct hook *hook)
{
	bw_event *event = &hook->event;

	/* Its own prompt offers "always", and `--auto` answers it with nobody there. */
	event->cannot_ask = true;
	event->session_dir = hook_text(hook->payload, "cwd");
	event->prelude = json_is_true(json_object_get(hook->payload, "prelude"));
	event->output = json_string_value(json_object_get(hook->payload, "output"));
	if (event->tool == BW_TOOL_OTHER && event->tool_name && strchr(event->tool_name, '_'))
		event->tool_name = hook_keep(hook, hook_mcp_name(event->tool_name, '_'));
	event->hand_off = hook_text(hook->payload, "hand_off");
	event->tokens = json_integer_value(json_object_get(hook->payload, "tokens"));
	if (event->type == BW_EVENT_AFTER_TOOL)
		read_result(event, hook->payload);
	hook_respond(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host opencode = { "opencode", events, tools,
		                                   readers,    handle, .respell = respell };

	return hook_main(&opencode, argc, argv);
}
