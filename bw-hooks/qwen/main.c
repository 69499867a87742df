/* bw-hook-qwen: Qwen Code's hook payloads in, the gate's verdicts out. */
#include "qwen.h"

#include <string.h>

/* files/settings.json gives each event a little longer. */
static const struct hook_moment moments[] = {
	{ "PreToolUse", BW_EVENT_BEFORE_TOOL, 110 },
	{ "PostToolUse", BW_EVENT_AFTER_TOOL, 110 },
	{ "PostToolUseFailure", BW_EVENT_AFTER_TOOL, 110 },
	{ "UserPromptSubmit", BW_EVENT_PROMPT, 110 },
	{ "Stop", BW_EVENT_STOP, 110 },
	{ "SessionStart", BW_EVENT_SESSION_START, 110 },
	{ "SubagentStart", BW_EVENT_AGENT_START, 110 },
	{ "SubagentStop", BW_EVENT_AGENT_STOP, 110 },
	{ "SessionEnd", BW_EVENT_SESSION_END, 2 },
	{ NULL },
};

static const struct hook_tool tools[] = {
	{ "run_shell_command", BW_TOOL_SHELL, "command", .dir = "directory", .background = "is_background" },
	{ "monitor", BW_TOOL_SHELL, "command", .dir = "directory", .watches = true },
	{ "write_file", BW_TOOL_EDIT, "file_path" },
	{ "edit", BW_TOOL_EDIT, "file_path" },
	{ "notebook_edit", BW_TOOL_EDIT, "notebook_path" },
	{ NULL },
};

static void handle(struct hook *hook)
{
	bw_event *event = &hook->event;

	/* UserPromptSubmit also follows every tool result and every send-back. */
	if (event->type == BW_EVENT_PROMPT && !hook_text(hook->payload, "submitted_prompt"))
		return;
	event->session_dir = hook_text(hook->payload, "cwd");
	event->recall = qwen_recall;
	if (event->type == BW_EVENT_BEFORE_TOOL)
		event->recall_key = qwen_recall_key(hook);
	if (event->type == BW_EVENT_AFTER_TOOL)
		qwen_result(event, hook->payload, strcmp(hook->name, "PostToolUseFailure") == 0);
	hook_respond(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host qwen = { "qwen", moments, tools, handle };

	return hook_main(&qwen, argc, argv);
}
