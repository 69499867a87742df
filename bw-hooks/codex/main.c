/* bw-hook-codex: Codex CLI's hook payloads in, the gate's verdicts out. */
#include "codex.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* files/hooks.json gives each event a little longer. The host allows SessionEnd 3 seconds. */
static const struct hook_event events[] = {
	{ "PreToolUse", BW_EVENT_BEFORE_TOOL, 110 },
	{ "PostToolUse", BW_EVENT_AFTER_TOOL, 110 },
	{ "UserPromptSubmit", BW_EVENT_PROMPT, 110 },
	{ "Stop", BW_EVENT_STOP, 110 },
	{ "SessionStart", BW_EVENT_SESSION_START, 110 },
	{ "SubagentStart", BW_EVENT_AGENT_START, 110 },
	{ "SubagentStop", BW_EVENT_AGENT_STOP, 110 },
	{ "SessionEnd", BW_EVENT_SESSION_END, 2 },
	{ NULL },
};

static const struct hook_tool tools[] = {
	{ "Bash", "command", BW_TOOL_SHELL },
	{ "apply_patch", "command", BW_TOOL_EDIT, .read = hook_read_patch },
	{ NULL },
};

/* Only a registration without our matcher sends these. */
static const char *const readers[] = { "view_image",
	                               "update_plan",
	                               "request_user_input",
	                               "get_goal",
	                               "create_goal",
	                               "update_goal",
	                               "spawn_agent",
	                               "wait_agent",
	                               "collaborationspawn_agent",
	                               "collaborationwait_agent",
	                               NULL };

static void read_item(bw_event *found, const json_t *item)
{
	const json_t *code = json_object_get(item, "exit_code");
	json_int_t value = json_is_integer(code) ? json_integer_value(code) : -1;

	if (hook_is(item, "status", "declined"))
		found->result = BW_RESULT_NOT_RUN;
	else if (hook_is(item, "type", "McpToolCall"))
		hook_exited(found, hook_is(item, "status", "completed") ? 0 : 1);
	/* The code is -1 for a command that was killed with its session. */
	else if (value >= 0 && value <= UCHAR_MAX && (value != 0 || hook_is(item, "status", "completed")))
		hook_exited(found, (int)value);
	else
		found->result = BW_RESULT_ENDED;
}

/* A command's own output always follows a header of the host's, so these starts are the host's words. */
static bool refused(const char *output)
{
	return hook_after(output, "exec_command failed: CreateProcess { message: \"Rejected(") ||
	       hook_after(output, "Command blocked by PreToolUse hook: ");
}

static void visit(const json_t *record, void *arg)
{
	bw_event *found = arg;
	const json_t *payload = json_object_get(record, "payload"), *item = json_object_get(payload, "item");

	if (hook_is(payload, "type", "item_completed") && hook_is(item, "id", found->call))
		read_item(found, item);
	else if (found->result == BW_RESULT_UNKNOWN && hook_is(payload, "type", "function_call_output") &&
	         hook_is(payload, "call_id", found->call) && refused(hook_text(payload, "output")))
		found->result = BW_RESULT_NOT_RUN;
}

static bw_result recall(int *exit_code, const char *call, const char *transcript, void *arg)
{
	bw_event found = { .call = call };

	(void)arg;
	if (call && transcript)
		hook_scan(transcript, call, visit, &found);
	*exit_code = found.exit_code;
	return found.result;
}

/* PostToolUse follows a failure too, and holds only the output. The exit code is in the transcript. */
static void read_result(struct hook *hook)
{
	bw_event *event = &hook->event;
	const json_t *response = json_object_get(hook->payload, "tool_response");

	if (event->tool != BW_TOOL_SHELL) {
		hook_exited(event, json_is_true(json_object_get(response, "isError")) ? 1 : 0);
		return;
	}
	event->output = json_string_value(response);
	event->result = recall(&event->exit_code, event->call, event->transcript, NULL);
	if (event->result != BW_RESULT_EXITED)
		hook_ended(event, "Codex kept no exit code, as with --ephemeral");
}

static void describe_agent(struct hook *hook, const char *transcript)
{
	static const struct hook_usage settings = { "turn_context", "\"turn_context\"",
		                                    .effort = "payload.effort" };
	static const struct hook_usage total = { "token_usage_record", "\"token_usage_record\"",
		                                 .tokens = { "payload.thread_token_usage.total_tokens" } };

	hook_read_usage(hook, transcript, &settings);
	hook_read_usage(hook, transcript, &total);
}

/* It reads its settings once, so this is asked only as a session starts. */
static void find_prelude(struct hook *hook)
{
	const char *own = getenv("BASH_ENV");
	struct codex_startup startup = codex_startup(hook);

	if (!startup.is_set)
		return;
	hook->event.prelude = hook_is_prelude(startup.file);
	if (hook->event.prelude && own && *own && !hook_is_prelude(own) &&
	    !(startup.chained && strcmp(startup.chained, own) == 0))
		hook->warning = "bw's prelude takes the place of your BASH_ENV in Codex. Run `bw install "
		                "codex` again from this shell, and both will be read.";
}

static void handle(struct hook *hook)
{
	static char session_dir[PATH_MAX];

	/* Codex takes "ask" for a failed hook, and runs the command. */
	hook->event.cannot_ask = true;
	hook->event.recall = recall;
	/* The payload's cwd is the command's own. */
	hook->event.session_dir = getcwd(session_dir, sizeof(session_dir));
	if (hook->event.type == BW_EVENT_AFTER_TOOL)
		read_result(hook);
	else if (hook->event.type == BW_EVENT_AGENT_STOP)
		describe_agent(hook, hook_text(hook->payload, "agent_transcript_path"));
	else if (hook->event.type == BW_EVENT_AGENT_START || hook->event.type == BW_EVENT_STOP)
		describe_agent(hook, hook->event.transcript);
	if (hook->event.type == BW_EVENT_SESSION_START)
		find_prelude(hook);
	hook_respond(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host codex = { "codex", events, tools, readers, handle };

	return hook_main(&codex, argc, argv);
}
