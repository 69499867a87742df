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

static const struct {
	const char *tool, *key;
} editors[] = {
	{ "Write", "file_path" },
	{ "Edit", "file_path" },
	{ "MultiEdit", "file_path" },
	{ "NotebookEdit", "notebook_path" },
};

static void decide(struct hook *hook)
{
	bw_verdict *verdict = hook_decide(hook);

	hook_answer(hook, verdict);
	bw_verdict_free(verdict);
}

/* The argument that names the file, or NULL if the tool is not an editor. */
static const char *path_key(const json_t *payload)
{
	for (size_t i = 0; i < sizeof(editors) / sizeof(*editors); i++)
		if (hook_is(payload, "tool_name", editors[i].tool))
			return editors[i].key;
	return NULL;
}

static void on_tool(struct hook *hook)
{
	bw_event *event = &hook->event;
	const json_t *input = json_object_get(hook->payload, "tool_input");
	const json_t *command = json_object_get(input, "command");
	const char *key = path_key(hook->payload), *paths[2] = { NULL };
	bool monitor = hook_is(hook->payload, "tool_name", "Monitor");
	char *arguments = NULL;

	if (hook_is(hook->payload, "tool_name", "Bash") || (monitor && command)) {
		if (!hook_shell(event, command))
			hook_fail("the payload has no command");
		event->background = monitor || json_is_true(json_object_get(input, "run_in_background"));
	} else if (key) {
		paths[0] = hook_text(input, key);
		if (!paths[0])
			hook_fail("the payload has no usable file path");
		event->tool = BW_TOOL_EDIT;
		event->paths = paths;
	} else if (input) {
		/* Sorted, because the same arguments in another order are the same action. */
		event->input = arguments = json_dumps(input, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
		if (!arguments)
			hook_fail("out of memory");
	}
	if (event->type == BW_EVENT_AFTER_TOOL)
		claude_result(event, hook->payload, strcmp(hook->name, "PostToolUseFailure") == 0);
	decide(hook);
	event->paths = NULL;
	free(arguments);
}

/* Task notices arrive as prompts, also in the middle of a turn, and start no new one. */
static void on_prompt(struct hook *hook)
{
	struct claude_notice notice;
	const char *rest =
	        claude_notice(&notice, json_string_value(json_object_get(hook->payload, "prompt")));
	bw_verdict *told = NULL;

	if (!rest)
		decide(hook);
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
	const char *pid = getenv("CLAUDE_PID"), *project = getenv("CLAUDE_PROJECT_DIR");
	const json_t *sent_back = json_object_get(hook->payload, "stop_hook_active");

	event->pid = pid ? strtol(pid, NULL, 10) : 0;
	event->session_dir = project && *project == '/' ? project : NULL;
	event->recall = claude_recall;
	if (json_is_boolean(sent_back))
		event->turn = json_is_true(sent_back) ? BW_TURN_SENT_BACK : BW_TURN_FIRST;

	if (event->type == BW_EVENT_BEFORE_TOOL || event->type == BW_EVENT_AFTER_TOOL)
		on_tool(hook);
	else if (event->type == BW_EVENT_PROMPT)
		on_prompt(hook);
	else
		decide(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host claude = { "claude-code", moments, handle };

	return hook_main(&claude, argc, argv);
}
