/* bw-hook-claude: Claude Code's hook payloads in, the gate's verdicts out. */
#include "claude.h"

#include <stdlib.h>
#include <string.h>

/* plugin/hooks.json.in gives each event a little longer. The host allows SessionEnd 1.5 seconds. */
static const struct hook_moment moments[] = {
	{ "PreToolUse", BW_EVENT_BEFORE_TOOL, 110 },
	{ "PostToolUse", BW_EVENT_AFTER_TOOL, 110 },
	{ "PostToolUseFailure", BW_EVENT_AFTER_TOOL, 110 },
	{ "UserPromptSubmit", BW_EVENT_PROMPT, 110 },
	{ "Stop", BW_EVENT_STOP, 110 },
	{ "SessionStart", BW_EVENT_SESSION_START, 110 },
	{ "SubagentStart", BW_EVENT_AGENT_START, 110 },
	{ "SubagentStop", BW_EVENT_AGENT_STOP, 110 },
	{ "SessionEnd", BW_EVENT_SESSION_END, 1 },
	{ NULL },
};

static const struct hook_tool tools[] = {
	{ "Bash", BW_TOOL_SHELL, "command", .background = "run_in_background" },
	{ "Monitor", BW_TOOL_SHELL, "command", .watches = true },
	{ "Write", BW_TOOL_EDIT, "file_path" },
	{ "Edit", BW_TOOL_EDIT, "file_path" },
	{ "MultiEdit", BW_TOOL_EDIT, "file_path" },
	{ "NotebookEdit", BW_TOOL_EDIT, "notebook_path" },
	{ NULL },
};

/* Task notices arrive as prompts, also in the middle of a turn, and start no new one. */
static void on_prompt(struct hook *hook)
{
	struct claude_notice notice;
	const char *rest =
	        claude_notice(&notice, json_string_value(json_object_get(hook->payload, "prompt")));
	bw_verdict *told = NULL;

	if (!rest)
		hook_respond(hook);
	for (; rest; rest = claude_notice(&notice, rest)) {
		if (notice.result == BW_RESULT_UNKNOWN || !*notice.call)
			continue;
		hook->event.type = BW_EVENT_AFTER_TOOL;
		hook->event.tool = BW_TOOL_SHELL;
		hook->event.call = notice.call;
		hook->event.result = notice.result;
		hook->event.exit_code = notice.exit_code;
		bw_verdict_free(told);
		told = hook_decide(hook);
		hook->event.call = NULL;
	}
	/* The host reads one answer, however many notices the prompt held. */
	if (told)
		hook_answer(hook, told);
	bw_verdict_free(told);
}

static void handle(struct hook *hook)
{
	bw_event *event = &hook->event;
	const char *project = getenv("CLAUDE_PROJECT_DIR");

	event->session_dir = project && *project == '/' ? project : NULL;
	event->recall = claude_recall;
	if (event->type == BW_EVENT_AFTER_TOOL)
		claude_result(event, hook->payload, strcmp(hook->name, "PostToolUseFailure") == 0);
	if (event->type == BW_EVENT_PROMPT)
		on_prompt(hook);
	else
		hook_respond(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host claude = { "claude-code", moments, tools, handle, "CLAUDE_PID" };

	return hook_main(&claude, argc, argv);
}
