/*
 * GitHub Copilot CLI's hook payloads in, the gate's verdicts out. It also runs the hooks in a project's
 * .claude/settings.json, and gives those the same events under Claude Code's names.
 */
#include "copilot.h"

#include <stdlib.h>
#include <string.h>

/* files/hooks/bw.json gives each event a little longer. */
static const struct hook_event events[] = {
	{ "preToolUse", BW_EVENT_BEFORE_TOOL, 110 },
	{ "postToolUse", BW_EVENT_AFTER_TOOL, 110 },
	{ "postToolUseFailure", BW_EVENT_AFTER_TOOL, 110 },
	{ "userPromptSubmitted", BW_EVENT_PROMPT, 110 },
	{ "agentStop", BW_EVENT_STOP, 110 },
	{ "sessionStart", BW_EVENT_SESSION_START, 110 },
	{ "subagentStart", BW_EVENT_AGENT_START, 110 },
	{ "subagentStop", BW_EVENT_AGENT_STOP, 110 },
	{ "sessionEnd", BW_EVENT_SESSION_END, 2 },
	/* These come only through Claude Code's registration. */
	{ "UserPromptSubmit", BW_EVENT_PROMPT, 110 },
	{ "Stop", BW_EVENT_STOP, 110 },
	{ NULL },
};

static const struct hook_tool tools[] = {
	{ "bash", "command", BW_TOOL_SHELL },
	{ "create", "path", BW_TOOL_EDIT },
	{ "edit", "path", BW_TOOL_EDIT },
	{ "apply_patch", "input", BW_TOOL_EDIT, .read = hook_read_patch },
	{ NULL },
};

static const char *const readers[] = { "view",
	                               "grep",
	                               "rg",
	                               "glob",
	                               "web_fetch",
	                               "web_search",
	                               "read_bash",
	                               "list_bash",
	                               "stop_bash",
	                               "skill",
	                               "sql",
	                               "session_store_sql",
	                               "task",
	                               "read_agent",
	                               "list_agents",
	                               "write_agent",
	                               "ask_user",
	                               "report_intent",
	                               "fetch_copilot_cli_documentation",
	                               NULL };

static const char *user_file(struct hook *hook, const char *name)
{
	const char *moved = getenv("COPILOT_HOME"), *home = getenv("HOME");
	bool is_moved = moved && *moved;

	if (!is_moved && !home)
		return NULL;
	return hook_keep(hook,
	                 json_sprintf("%s%s/%s", is_moved ? moved : home, is_moved ? "" : "/.copilot", name));
}

/* Without that setting, the host takes BASH_ENV away from its shell. */
static bool honours_bash_env(struct hook *hook)
{
	HOOK_AUTO(hook_drop_json) json_t *settings = hook_load(user_file(hook, "settings.json"));

	return json_is_true(json_object_get(settings, "bashEnv"));
}

/* With its own names back, a call that both registrations are given is seen to be one call. */
static void restore_tool_name(json_t *payload)
{
	static const char *const names[][2] = {
		{ "Bash", "bash" },
		{ "Write", "create" },
		{ "Edit", "edit" },
		{ "Agent", "task" },
	};

	if (hook_is(payload, "tool_name", "Edit") && hook_text(payload, "tool_input"))
		json_object_set_new(payload, "tool_name", json_string("apply_patch"));
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (hook_is(payload, "tool_name", names[i][0]))
			json_object_set_new(payload, "tool_name", json_string(names[i][1]));
}

static void respell(struct hook *hook)
{
	/* A subagent's calls come under a session id of its own, so its parent's must replace that. */
	static const char *const keys[][2] = {
		{ "session_id", "sessionId" },
		{ "session_id", "parentAgentId" },
		{ "session_id", "parent_agent_id" },
		{ "agent_id", "agentId" },
		{ "agent_type", "agentType" },
		{ "tool_name", "toolName" },
		{ "tool_input", "toolArgs" },
		{ "result_text", "toolResult.textResultForLlm" },
		{ "result_text", "tool_result.text_result_for_llm" },
		{ "last_assistant_message", "response" },
	};
	json_t *payload = hook->payload;

	for (size_t i = 0; i < sizeof(keys) / sizeof(*keys); i++)
		hook_alias(payload, keys[i][0], keys[i][1]);
	restore_tool_name(payload);
	/* Only an MCP tool has a hyphen in its name. */
	const char *tool = hook_text(payload, "tool_name");

	if (tool && strchr(tool, '-'))
		json_object_set_new(payload, "tool_name", hook_mcp_name(tool, '-'));
	/* A payload does not name its event; and VS Code, which also runs these hooks, has other names. */
	if (hook->name)
		json_object_set_new(payload, "hook_event_name", json_string(hook->name));
	/* A patch comes as bare text. */
	if (json_is_string(json_object_get(payload, "tool_input")))
		json_object_set_new(payload, "tool_input",
		                    json_pack("{s:O}", "input", hook_at(payload, "tool_input")));
}

static void read_result(struct hook *hook)
{
	bool failed = strcmp(hook->name, "postToolUseFailure") == 0;

	if (hook->event.tool != BW_TOOL_SHELL)
		hook_exited(&hook->event, failed);
	else if (!failed)
		copilot_shell_result(&hook->event, json_object_get(hook->payload, "result_text"));
	else if (copilot_refused(hook_text(hook->payload, "error")))
		hook->event.result = BW_RESULT_NOT_RUN;
}

/* The host reads only the flat keys, and VS Code only the nested ones. */
static void answer(struct hook *hook, const bw_verdict *verdict)
{
	const char *reason = bw_verdict_reason(verdict), *notice = hook_notice(hook, verdict);
	const char *decision = bw_verdict_decision(verdict) == BW_ASK ? "ask" : "deny";
	bool stop = hook->event.type == BW_EVENT_STOP;
	json_t *flat =
	        !reason ? json_pack("{s:s*}", "additionalContext", bw_verdict_context(verdict))
	        : stop  ? json_pack("{s:s, s:s+}", "decision", "block", "reason", SEND_BACK_MARK, reason)
	                : json_pack("{s:s, s:s}", "permissionDecision", decision, "permissionDecisionReason",
	                            reason);

	if (reason)
		json_object_set_new(flat, "hookSpecificOutput", json_copy(flat));
	if (notice)
		json_object_set_new(flat, "systemMessage", json_string(notice));
	hook_print(flat);
}

static const struct hook_usage replies = {
	"session.usage_record", "\"session.usage_record\"", .id = "id", .model = "data.usage.model",
	.tokens = { "data.usage.inputTokens", "data.usage.outputTokens" }
};

static void handle(struct hook *hook)
{
	bw_event *event = &hook->event;

	/* A subagent has prompts and stops too, beside its own start and end. */
	if (hook_is_send_back(hook) ||
	    (event->agent && (event->type == BW_EVENT_STOP || event->type == BW_EVENT_PROMPT)))
		return;
	event->session_dir = event->cwd;
	event->prelude = event->prelude && honours_bash_env(hook);
	/* Only some payloads name the transcript. */
	if (event->session)
		event->transcript = user_file(
		        hook, hook_keep(hook, json_sprintf("session-state/%s/events.jsonl", event->session)));
	event->recall = copilot_recall;
	event->background =
	        hook_is(hook->input, "mode", "async") || json_is_true(hook_at(hook->input, "detach"));
	/* So a call is judged once, even if both the project and the person run bw. Its end is paired by
	 * text. */
	if (event->type == BW_EVENT_BEFORE_TOOL)
		event->call = copilot_call_key(hook);
	if (event->type == BW_EVENT_AFTER_TOOL)
		read_result(hook);
	if (event->type == BW_EVENT_STOP)
		hook_read_usage(hook, event->transcript, &replies);

	bw_verdict *verdict = hook_decide(hook);

	answer(hook, verdict);
	bw_verdict_free(verdict);
}

/* The variable alone is not enough, since a Claude Code that was started from its shell inherits that. */
static bool has_sent(const json_t *payload)
{
	return json_object_get(payload, "timestamp") && getenv("COPILOT_CLI");
}

const struct hook_host copilot_hook = {
	"copilot", events, tools, readers, handle, .respell = respell, .has_sent = has_sent
};
