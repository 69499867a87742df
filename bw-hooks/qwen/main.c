/* bw-hook-qwen: Qwen Code's hook payloads in, the gate's verdicts out. */
#include "qwen.h"

#include <string.h>

/* files/settings.json gives each event a little longer. */
static const struct hook_event events[] = {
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
	{ "run_shell_command", "command", BW_TOOL_SHELL, .dir = "directory", .background = "is_background" },
	{ "monitor", "command", BW_TOOL_SHELL, .dir = "directory", .watches = true },
	{ "write_file", "file_path", BW_TOOL_EDIT },
	{ "edit", "file_path", BW_TOOL_EDIT },
	{ "notebook_edit", "notebook_path", BW_TOOL_EDIT },
	{ NULL },
};

/* Only a registration without our matcher sends these. */
static const char *const readers[] = { "read_file",   "grep_search", "glob",        "list_directory",
	                               "web_fetch",   "todo_write",  "tool_search", "agent",
	                               "list_agents", "get_goal",    "update_goal", NULL };

static const struct hook_usage replies = { "assistant", "\"usageMetadata\"", .id = "uuid", .model = "model",
	                                   .tokens = { "usageMetadata.totalTokenCount" } };

/* agent_transcript_path is the session's, PROJECT/chats/SESSION.jsonl. The subagent's own is beside that. */
static void describe_subagent(struct hook *hook)
{
	const bw_event *event = &hook->event;
	const char *name = event->transcript ? strrchr(event->transcript, '/') : NULL;

	if (!name || !event->session || !event->agent)
		return;

	const char *own = hook_keep(hook, json_sprintf("%.*s/../subagents/%s/agent-%s.jsonl",
	                                               (int)(name - event->transcript), event->transcript,
	                                               event->session, event->agent));

	hook_read_usage(hook, own, &replies);
	hook_read_hand_off(hook, own, "\"parentUuid\":null", "message.parts.0.text");
}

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
	if (event->type == BW_EVENT_AGENT_START || event->type == BW_EVENT_AGENT_STOP)
		describe_subagent(hook);
	if (event->type == BW_EVENT_STOP)
		hook_read_usage(hook, event->transcript, &replies);
	hook_respond(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host qwen = { "qwen", events, tools, readers, handle };

	return hook_main(&qwen, argc, argv);
}
