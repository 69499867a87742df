/* bw-hook-gemini: Gemini CLI's hook payloads in, the gate's verdicts out. */
#include "gemini.h"

#include <string.h>
#include <unistd.h>

/* files/settings.json gives each event a little longer. */
static const struct hook_event events[] = {
	{ "BeforeTool", BW_EVENT_BEFORE_TOOL, 110 },
	{ "AfterTool", BW_EVENT_AFTER_TOOL, 110 },
	{ "BeforeAgent", BW_EVENT_PROMPT, 110 },
	{ "AfterAgent", BW_EVENT_STOP, 110 },
	{ "SessionStart", BW_EVENT_SESSION_START, 110 },
	{ "SessionEnd", BW_EVENT_SESSION_END, 2 },
	{ NULL },
};

static bool exists(struct hook *hook, const char *path)
{
	return access(hook_resolve(hook, path), F_OK) == 0;
}

/* The host drops a leading @ that names nothing. */
static void read_write(struct hook *hook, const char *path)
{
	hook_writes(hook, *path == '@' && !exists(hook, path) ? path + strspn(path, "@/") : path);
}

/* Where the path names nothing, `replace` edits any one file of the project whose path ends that way. */
static void read_replace(struct hook *hook, const char *path)
{
	static const char *const reachable[] = {
		BW_POLICY_PATH,      ".gemini/settings.json", ".qwen/settings.json",
		".codex/hooks.json", ".claude/settings.json", ".claude/settings.local.json",
	};

	read_write(hook, path);
	path = hook->paths[0];
	for (size_t i = 0; i < sizeof(reachable) / sizeof(*reachable); i++) {
		size_t len = strlen(reachable[i]), tail = strlen(path);

		if (tail < len && strcmp(reachable[i] + len - tail, path) == 0 && !exists(hook, path) &&
		    exists(hook, reachable[i]))
			hook_writes(hook, reachable[i]);
	}
}

static const struct hook_tool tools[] = {
	{ "run_shell_command", "command", BW_TOOL_SHELL, .dir = "dir_path", .background = "is_background" },
	{ "write_file", "file_path", BW_TOOL_EDIT, .read = read_write },
	{ "replace", "file_path", BW_TOOL_EDIT, .read = read_replace },
	{ NULL },
};

/* Of these, our matcher sends only invoke_agent. */
static const char *const readers[] = { "read_file",
	                               "list_directory",
	                               "grep_search",
	                               "glob",
	                               "web_fetch",
	                               "google_web_search",
	                               "write_todos",
	                               "update_topic",
	                               "invoke_agent",
	                               "complete_task",
	                               "list_background_processes",
	                               "read_background_output",
	                               NULL };

/* A reply is written again when its tool calls end. */
static const struct hook_usage replies = { "gemini", "\"tokens\"", .id = "id", .model = "model",
	                                   .tokens = { "tokens.total" } };

static void respond(struct hook *hook)
{
	bw_verdict *verdict = hook_decide(hook);
	const char *reason = bw_verdict_reason(verdict);
	bool stop = hook->event.type == BW_EVENT_STOP;

	if (reason)
		hook_print(json_pack("{s:s, s:s+, s:s*}", "decision", stop ? "block" : "deny", "reason",
		                     stop ? SEND_BACK_MARK : "", reason, "systemMessage",
		                     bw_verdict_notice(verdict)));
	else
		hook_answer(hook, verdict);
	bw_verdict_free(verdict);
}

/* A subagent's end is also a tool's result for its parent, which is when that hears of a breach. */
static void end_subagent(struct hook *hook)
{
	bw_verdict *ended = hook_decide(hook);

	hook->event.type = BW_EVENT_AFTER_TOOL;
	hook->event.agent = hook->event.agent_type = NULL;

	bw_verdict *resumed = hook_decide(hook);

	hook_tell(hook, bw_verdict_context(resumed), bw_verdict_notice(ended));
	bw_verdict_free(resumed);
	bw_verdict_free(ended);
}

static void handle(struct hook *hook)
{
	bw_event *event = &hook->event;

	/* Without a terminal, "ask" ends the whole process, and no payload says whether there is one. */
	event->cannot_ask = true;
	/* stop_hook_active is false again after any tool call. */
	if (event->turn == BW_TURN_FIRST)
		event->turn = BW_TURN_UNKNOWN;
	event->session_dir = hook_text(hook->payload, "cwd");
	event->recall = gemini_recall;
	if (event->tool == BW_TOOL_READ && hook_is(hook->payload, "tool_name", "invoke_agent"))
		gemini_subagent(hook);
	if (event->type == BW_EVENT_STOP)
		hook_read_usage(hook, event->transcript, &replies);
	if (event->type == BW_EVENT_BEFORE_TOOL && event->tool == BW_TOOL_SHELL)
		event->recall_key = gemini_recall_key(hook);
	if (event->type == BW_EVENT_AFTER_TOOL)
		gemini_result(event, json_object_get(hook->payload, "tool_response"));
	if (event->type == BW_EVENT_AGENT_STOP)
		end_subagent(hook);
	else if (!hook_is_send_back(hook))
		respond(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host gemini = { "gemini", events, tools, readers, handle };

	return hook_main(&gemini, argc, argv);
}
