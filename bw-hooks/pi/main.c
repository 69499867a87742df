/* bw-hook-pi: the events that the extension passes on from inside Pi, and the gate's verdicts for it. */
#include "hook/hook.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The extension waits a little longer. */
static const struct hook_event events[] = {
	{ "tool_call", BW_EVENT_BEFORE_TOOL, 110 },
	{ "tool_result", BW_EVENT_AFTER_TOOL, 110 },
	{ "before_agent_start", BW_EVENT_PROMPT, 110 },
	{ "turn_end", BW_EVENT_STOP, 110 },
	{ "subagent_start", BW_EVENT_AGENT_START, 110 },
	{ "subagent_stop", BW_EVENT_AGENT_STOP, 110 },
	{ "session_start", BW_EVENT_SESSION_START, 110 },
	{ "session_shutdown", BW_EVENT_SESSION_END, 2 },
	{ NULL },
};

/* The file that @path names if it is a file: URL, and otherwise @path. */
static const char *from_url(struct hook *hook, const char *path)
{
	const char *host = hook_after(path, "file://"), *at = host ? strchr(host, '/') : NULL;

	if (!at)
		return path;
	char *plain = malloc(strlen(at) + 1), *end = plain;

	if (!plain)
		hook_fail("out of memory");
	for (; *at && *at != '?' && *at != '#'; at++) {
		if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
			*end++ = (char)strtol((char[]){ at[1], at[2], '\0' }, NULL, 16);
			at += 2;
		} else {
			*end++ = *at;
		}
	}
	path = hook_keep(hook, json_stringn_nocheck(plain, (size_t)(end - plain)));
	free(plain);
	return path;
}

/* Pi expands ~. It drops a leading @ before 1.11 and keeps it since, so both files are judged. */
static void read_path(struct hook *hook, const char *path)
{
	hook_writes_from_home(hook, from_url(hook, path));
	if (*path == '@' && path[1])
		hook_writes_from_home(hook, from_url(hook, path + 1));
}

static const struct hook_tool tools[] = {
	{ "bash", "command", BW_TOOL_SHELL },
	{ "write", "path", BW_TOOL_EDIT, .read = read_path },
	{ "edit", "path", BW_TOOL_EDIT, .read = read_path },
	{ NULL },
};

static const char *const readers[] = { "read", "grep", "find", "ls", "bw_agent", NULL };

/* Pi reports no error for a command that a signal killed, so a shell call needs its exit code. */
static void read_result(bw_event *event, const json_t *payload)
{
	const json_t *code = json_object_get(payload, "exit_code"),
	             *error = json_object_get(payload, "is_error");

	event->output = json_string_value(json_object_get(payload, "output"));
	if (json_is_true(json_object_get(payload, "refused")))
		event->result = BW_RESULT_NOT_RUN;
	else if (event->tool != BW_TOOL_SHELL)
		hook_exited(event, json_is_false(error) ? 0 : 1);
	else if (json_is_integer(code))
		hook_exited(event, (int)json_integer_value(code));
	else
		hook_ended(event, "timed out, killed or ended without an exit code");
}

static const struct hook_usage replies = { "message", "\"totalTokens\"", .id = "id",
	                                   .tokens = { "message.usage.totalTokens" } };

static void read_agent(bw_event *event, const json_t *payload)
{
	event->hand_off = hook_text(payload, "hand_off");
	event->tokens = json_integer_value(json_object_get(payload, "tokens"));
	if (json_is_true(json_object_get(payload, "aborted")))
		event->result = BW_RESULT_ENDED;
}

static void handle(struct hook *hook)
{
	hook->event.cannot_ask = !json_is_true(json_object_get(hook->payload, "has_ui"));
	hook->event.prelude |= json_is_true(json_object_get(hook->payload, "prelude"));
	if (hook->event.type == BW_EVENT_AFTER_TOOL)
		read_result(&hook->event, hook->payload);
	if (hook->event.type == BW_EVENT_STOP)
		hook_read_usage(hook, hook->event.transcript, &replies);
	if (hook->event.type == BW_EVENT_AGENT_START || hook->event.type == BW_EVENT_AGENT_STOP)
		read_agent(&hook->event, hook->payload);
	hook_respond(hook);
}

int main(int argc, char **argv)
{
	static const struct hook_host pi = { "pi", events, tools, readers, handle };

	return hook_main(&pi, argc, argv);
}
