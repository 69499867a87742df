/* Cursor's hook payloads in, the gate's verdicts out. This follows its manual, and has not been run in it. */
#include "cursor.h"

#include <string.h>

/* files/hooks.json gives each event a little longer. */
static const struct hook_event events[] = {
	{ "preToolUse", BW_EVENT_BEFORE_TOOL, 110 },
	{ "postToolUse", BW_EVENT_AFTER_TOOL, 110 },
	{ "postToolUseFailure", BW_EVENT_AFTER_TOOL, 110 },
	{ "beforeSubmitPrompt", BW_EVENT_PROMPT, 110 },
	{ "stop", BW_EVENT_STOP, 110 },
	{ "sessionStart", BW_EVENT_SESSION_START, 110 },
	{ "sessionEnd", BW_EVENT_SESSION_END, 2 },
	/* These come only through Claude Code's registration. */
	{ "subagentStart", BW_EVENT_AGENT_START, 110 },
	{ "subagentStop", BW_EVENT_AGENT_STOP, 110 },
	{ NULL },
};

static const struct hook_tool tools[] = {
	{ "Shell", "command", BW_TOOL_SHELL, .dir = "working_directory" },
	{ "Write", "file_path", BW_TOOL_EDIT },
	{ "Delete", "file_path", BW_TOOL_EDIT },
	{ NULL },
};

static const char *const readers[] = { "Read", "Grep", "Task", NULL };

/* The person's own hooks start in their folder of settings, so the process's directory says nothing. */
static void respell(struct hook *hook)
{
	hook_alias(hook->payload, "session_id", "conversation_id");
	if (!hook_text(hook->payload, "cwd"))
		hook_alias(hook->payload, "cwd", "workspace_roots.0");
	hook_alias(json_object_get(hook->payload, "tool_input"), "file_path", "path");
}

/* The manual does not say which event follows a failed command, so only a stated exit code is believed. */
static void read_result(struct hook *hook)
{
	const char *text = hook_text(hook->payload, "tool_output");
	HOOK_AUTO(hook_drop_json) json_t *output = text ? json_loads(text, JSON_ALLOW_NUL, NULL) : NULL;
	const json_t *code = json_object_get(output, "exitCode");
	bool failed = strcmp(hook->name, "postToolUseFailure") == 0;

	if (json_is_string(json_object_get(output, "stdout")))
		hook->event.output = hook_keep(hook, json_incref(json_object_get(output, "stdout")));
	if (hook_is(hook->payload, "failure_type", "permission_denied"))
		hook->event.result = BW_RESULT_NOT_RUN;
	else if (hook->event.tool != BW_TOOL_SHELL)
		hook_exited(&hook->event, failed);
	else if (json_is_integer(code) && !failed)
		hook_exited(&hook->event, (int)json_integer_value(code));
	else if (failed)
		hook_ended(&hook->event, "failed or timed out, with no exit code");
}

static void answer(struct hook *hook, const bw_verdict *verdict)
{
	const char *reason = bw_verdict_reason(verdict), *notice = hook_notice(hook, verdict);

	if (reason && hook->event.type == BW_EVENT_STOP)
		hook_print(json_pack("{s:s+}", "followup_message", SEND_BACK_MARK, reason));
	else if (reason)
		hook_print(json_pack("{s:s, s:s, s:s}", "permission", "deny", "agent_message", reason,
		                     "user_message", reason));
	else
		hook_print(json_pack("{s:s*, s:s*}", "additional_context", bw_verdict_context(verdict),
		                     "user_message", notice));
}

static void handle(struct hook *hook)
{
	bw_event *event = &hook->event;

	/* Before a tool, it takes "ask" and runs the call all the same. */
	event->cannot_ask = true;
	/* Its manual does not say which shell runs a command, or with what environment. */
	event->prelude = false;
	event->session_dir = json_string_value(hook_at(hook->payload, "workspace_roots.0"));
	if (event->type == BW_EVENT_AFTER_TOOL)
		read_result(hook);
	/* A subagent's calls do not say whose they are, and the person may have ended the turn. */
	if (event->type == BW_EVENT_AGENT_START || event->type == BW_EVENT_AGENT_STOP ||
	    hook_is_send_back(hook) ||
	    (event->type == BW_EVENT_STOP && !hook_is(hook->payload, "status", "completed")))
		return;

	bw_verdict *verdict = hook_decide(hook);

	answer(hook, verdict);
	bw_verdict_free(verdict);
}

static bool has_sent(const json_t *payload)
{
	return json_object_get(payload, "cursor_version");
}

const struct hook_host cursor_hook = {
	"cursor", events, tools, readers, handle, .respell = respell, .has_sent = has_sent
};
