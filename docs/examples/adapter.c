/*
 * A whole adapter, for a host that writes one JSON object to a hook's standard input:
 *
 *     { "event": "before", "session": "s1", "cwd": "/app", "id": "c1", "tool": "shell", "command": "make" }
 *
 * and reads back { "block", "model", "user" }. Build: cc adapter.c $(pkg-config --cflags --libs libbw
 * jansson)
 */
#include <bw/bw.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

static const struct {
	const char *name;
	bw_event_type type;
} events[] = {
	{ "start", BW_EVENT_SESSION_START }, { "prompt", BW_EVENT_PROMPT },
	{ "before", BW_EVENT_BEFORE_TOOL },  { "after", BW_EVENT_AFTER_TOOL },
	{ "stop", BW_EVENT_STOP },           { "end", BW_EVENT_SESSION_END },
};

static const char *text(const json_t *payload, const char *key)
{
	return json_string_value(json_object_get(payload, key));
}

static int says(const json_t *payload, const char *key, const char *value)
{
	return text(payload, key) && strcmp(text(payload, key), value) == 0;
}

/* Claim no more than the host proves: without an exit code, the result stays unknown. */
static void read_result(bw_event *event, const json_t *payload)
{
	const json_t *code = json_object_get(payload, "exit");

	if (json_is_integer(code)) {
		event->result = BW_RESULT_EXITED;
		event->exit_code = (int)json_integer_value(code);
	} else if (says(payload, "status", "refused")) {
		event->result = BW_RESULT_NOT_RUN;
	} else if (says(payload, "status", "killed")) {
		event->result = BW_RESULT_ENDED;
	}
}

static bw_event translate(const json_t *payload, const char *const *paths)
{
	/* This host cannot put a question to the person, so an `ask` waits for `bw approve`. */
	bw_event event = { .size = sizeof(event), .host = "example", .cannot_ask = 1 };

	for (size_t i = 0; i < sizeof(events) / sizeof(events[0]); i++)
		if (says(payload, "event", events[i].name))
			event.type = events[i].type;
	event.session = text(payload, "session");
	event.cwd = text(payload, "cwd");
	event.call = text(payload, "id");
	event.tool_name = text(payload, "tool");
	event.command = text(payload, "command");
	event.paths = paths;
	if (says(payload, "tool", "shell"))
		event.tool = BW_TOOL_SHELL;
	else if (says(payload, "tool", "write"))
		event.tool = BW_TOOL_EDIT;
	else if (says(payload, "tool", "read"))
		event.tool = BW_TOOL_READ;
	read_result(&event, payload);
	return event;
}

static void answer(const char *block, const char *model, const char *user)
{
	json_t *reply = json_pack("{s:s*, s:s*, s:s*}", "block", block, "model", model, "user", user);

	json_dumpf(reply, stdout, 0);
	json_decref(reply);
}

int main(void)
{
	json_t *payload = json_loadf(stdin, 0, NULL);
	const char *paths[] = { text(payload, "path"), NULL };
	bw_event event = translate(payload, paths);
	bw_verdict *verdict = NULL;
	bw_error *err = NULL;

	/* The reason is NULL exactly when there is no objection. */
	if (bw_gate_handle(&verdict, &event, &err) == 0)
		answer(bw_verdict_reason(verdict), bw_verdict_context(verdict), bw_verdict_notice(verdict));
	/* A call that cannot be judged is refused. A Stop that cannot would be sent back for ever. */
	else if (event.type == BW_EVENT_STOP)
		answer(NULL, NULL, bw_error_message(err));
	else
		answer(bw_error_message(err), NULL, NULL);
	bw_verdict_free(verdict);
	bw_error_free(err);
	json_decref(payload);
	return 0;
}
