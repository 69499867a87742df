/*
 * What the transcript proves about a call whose end no hook reported: an `ask` that was refused, or a
 * command in the background. It knows a call by the model's id, which some models use over and over, so
 * only the first result after the call began is believed.
 */
#include "qwen.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

struct search {
	char began[32], call[256];
	bw_event found;
};

const char *qwen_recall_key(struct hook *hook)
{
	const char *began = hook_text(hook->payload, "timestamp");
	const char *call = hook_text(hook->payload, "tool_call_id");

	return began && call ? hook_keep(hook, json_sprintf("%s %s", began, call)) : NULL;
}

/* The host keeps the state of a background command in a file, which the tool's answer names. */
static void read_status(bw_event *found, const char *announcement)
{
	static const char label[] = "\nstatus file: ";
	const char *named = hook_after(strstr(announcement, label), label);
	char path[PATH_MAX];

	found->result = BW_RESULT_RUNNING;
	if (!named)
		return;
	snprintf(path, sizeof(path), "%.*s", (int)strcspn(named, "\n"), named);

	HOOK_AUTO(hook_drop_json) json_t *status = hook_load(path);
	const json_t *code = json_object_get(status, "exitCode");

	if (json_is_integer(code) &&
	    (json_integer_value(code) != 0 || hook_is(status, "status", "completed")))
		hook_exited(found, (int)json_integer_value(code));
	else if (hook_is(status, "status", "failed") || hook_is(status, "status", "cancelled"))
		found->result = BW_RESULT_ENDED;
}

static void read_result(bw_event *found, const json_t *result, const json_t *part)
{
	const json_t *response = json_object_get(json_object_get(part, "functionResponse"), "response");
	const char *output = hook_text(response, "output");

	if (hook_is(result, "executionStatus", "not_started"))
		found->result = BW_RESULT_NOT_RUN;
	else if (qwen_background(output))
		read_status(found, output);
	else
		found->result = hook_after(output, "Monitor started.") ? BW_RESULT_RUNNING : BW_RESULT_ENDED;
}

/* A monitor's end is told only in a notice, with no exit code that can be relied on. */
static void read_notices(struct search *search, const char *text)
{
	char head[sizeof(search->call) + 64];

	snprintf(head, sizeof(head), "<tool-use-id>%s</tool-use-id>\n<kind>monitor</kind>\n<status>",
	         search->call);
	for (const char *at = text; at && (at = hook_after(strstr(at, head), head));)
		if (!hook_after(at, "running<"))
			search->found.result = BW_RESULT_ENDED;
}

static void visit(const json_t *record, void *arg)
{
	struct search *search = arg;
	const char *at = hook_text(record, "timestamp");
	const json_t *result = json_object_get(record, "toolCallResult");
	const json_t *part = json_array_get(json_object_get(json_object_get(record, "message"), "parts"), 0);

	if (!at || strcmp(at, search->began) < 0)
		return;
	if (search->found.result == BW_RESULT_UNKNOWN && hook_is(result, "callId", search->call))
		read_result(&search->found, result, part);
	else if (search->found.result == BW_RESULT_RUNNING && hook_is(record, "subtype", "notification"))
		read_notices(search, hook_text(part, "text"));
}

bw_result qwen_recall(int *exit_code, const char *key, const char *transcript, void *arg)
{
	struct search search = { 0 };

	(void)arg;
	if (key && transcript && sscanf(key, "%31s %255s", search.began, search.call) == 2)
		hook_scan(transcript, search.call, visit, &search);
	*exit_code = search.found.exit_code;
	return search.found.result;
}
