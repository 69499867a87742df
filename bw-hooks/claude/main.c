/* bw-hook-claude: Claude Code's hook payloads in, the gate's verdicts out. */
#include "claude.h"

#include "../copilot/copilot.h"
#include "../cursor/cursor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* plugin/hooks.json.in gives each event a little longer. The host allows SessionEnd 1.5 seconds. */
static const struct hook_event events[] = {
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
	{ "Bash", "command", BW_TOOL_SHELL, .background = "run_in_background" },
	{ "Monitor", "command", BW_TOOL_SHELL, .watches = true },
	{ "Write", "file_path", BW_TOOL_EDIT },
	{ "Edit", "file_path", BW_TOOL_EDIT },
	{ "MultiEdit", "file_path", BW_TOOL_EDIT },
	{ "NotebookEdit", "notebook_path", BW_TOOL_EDIT },
	{ NULL },
};

/* Apart from the result of Agent, only a registration without our matcher sends these. */
static const char *const readers[] = {
	"Read", "Grep",     "Glob",      "WebFetch",        "WebSearch",     "ToolSearch",   "Agent",
	"Task", "TaskStop", "TodoWrite", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", NULL
};

static const char *joined(struct hook *hook, const char *text, const char *more)
{
	return more ? hook_keep(hook, json_sprintf("%s%s%s", text ? text : "", text ? "\n" : "", more))
	            : text;
}

/* Make the event the end that @notice reports. Any other notice is still a moment to hand over messages. */
static void take_notice(struct hook *hook, const struct claude_notice *notice)
{
	bw_event *event = &hook->event;

	/* No SubagentStop comes for one that was killed. */
	if (notice->agent_aborted && *notice->task) {
		event->type = BW_EVENT_AGENT_STOP;
		event->agent = notice->task;
		event->effort = NULL;
		event->result = BW_RESULT_ENDED;
		claude_agent(hook);
		return;
	}
	event->type = BW_EVENT_AFTER_TOOL;
	event->tool = BW_TOOL_READ;
	if (notice->result == BW_RESULT_UNKNOWN || !*notice->call)
		return;
	event->tool = BW_TOOL_SHELL;
	event->call = notice->call;
	event->result = notice->result;
	event->exit_code = notice->exit_code;
}

/* Task notices arrive as prompts, also in the middle of a turn, and start no new one. */
static void on_prompt(struct hook *hook)
{
	const bw_event prompt = hook->event;
	struct claude_notice notice;
	const char *rest =
	        claude_notice(&notice, json_string_value(json_object_get(hook->payload, "prompt")));
	const char *for_agent = NULL, *for_person = NULL;

	if (!rest)
		hook_respond(hook);
	for (; rest; rest = claude_notice(&notice, rest)) {
		take_notice(hook, &notice);

		bw_verdict *verdict = hook_decide(hook);

		if (hook->event.type == BW_EVENT_AFTER_TOOL)
			for_agent = joined(hook, for_agent, bw_verdict_context(verdict));
		for_person = joined(hook, for_person, bw_verdict_notice(verdict));
		bw_verdict_free(verdict);
		hook->event = prompt;
	}
	/* The host reads one answer, however many notices the prompt held. */
	hook_tell(hook, for_agent, for_person);
}

/* What a hook adds to this file at the start of a session runs before every Bash call. */
static bool add_prelude(const char *env_file)
{
	char *path = NULL, *word = env_file && bw_watch_prelude(&path, NULL) == 0
	                                   ? bw_text_quote((const char *[]){ path, NULL })
	                                   : NULL;
	FILE *file = word ? fopen(env_file, "a") : NULL;
	bool added = file && fprintf(file, "if [ -r %s ]; then . %s; fi\n", word, word) > 0;

	bw_free(path);
	bw_free(word);
	return file && fclose(file) == 0 && added;
}

static bw_subagents subagents_in(const json_t *tasks)
{
	for (size_t i = 0; i < json_array_size(tasks); i++)
		if (hook_is(json_array_get(tasks, i), "type", "subagent") &&
		    hook_is(json_array_get(tasks, i), "status", "running"))
			return BW_SUBAGENTS_AT_WORK;
	return json_is_array(tasks) ? BW_SUBAGENTS_NONE : BW_SUBAGENTS_UNKNOWN;
}

static void handle(struct hook *hook)
{
	bw_event *event = &hook->event;
	const char *project = getenv("CLAUDE_PROJECT_DIR");

	event->session_dir = project && *project == '/' ? project : NULL;
	event->recall = claude_recall;
	event->subagents = subagents_in(json_object_get(hook->payload, "background_tasks"));
	if (event->type == BW_EVENT_SESSION_START)
		event->prelude |= add_prelude(getenv("CLAUDE_ENV_FILE"));
	if (event->type == BW_EVENT_AFTER_TOOL)
		claude_result(event, hook->payload, strcmp(hook->name, "PostToolUseFailure") == 0);
	if (event->type == BW_EVENT_STOP || event->type == BW_EVENT_AGENT_STOP)
		claude_agent(hook);
	if (event->type == BW_EVENT_PROMPT)
		on_prompt(hook);
	else
		hook_respond(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host *const guests[] = { &cursor_hook, &copilot_hook, NULL };
	static const struct hook_host claude = { "claude-code", events,       tools,           readers,
		                                 handle,        "CLAUDE_PID", .guests = guests };

	return hook_main(&claude, argc, argv);
}
