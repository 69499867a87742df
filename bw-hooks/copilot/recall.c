/*
 * What the transcript proves about a call whose end no hook reported: one that was refused, or a command that
 * was still running when its call returned, as each is after 30 seconds.
 */
#include "copilot.h"

#include <bw/text.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct search {
	long long asked_at; /* When the hook was called. The host notes a call's start just before that. */
	unsigned long long digest;
	char call[256], shell[128];
	bw_event found;
};

/* FNV-1a. The key is stored, and a command may hold a secret. */
static unsigned long long digest_of(const json_t *arguments)
{
	char *text = json_dumps(arguments, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
	uint64_t digest = 0xcbf29ce484222325;

	for (const char *at = text; at && *at; at++)
		digest = (digest ^ (unsigned char)*at) * 0x100000001b3;
	free(text);
	return digest;
}

const char *copilot_call_key(struct hook *hook)
{
	const json_t *time = json_object_get(hook->payload, "timestamp");
	long long at = json_integer_value(time);

	/* Claude Code's hooks are given the same moment as text. */
	if (!json_is_integer(time) &&
	    !(json_is_string(time) && bw_text_parse_time(&at, json_string_value(time)) == 0))
		return NULL;
	return hook_keep(hook, json_sprintf("%lld %llu", at, digest_of(hook->input)));
}

static void note_start(struct search *search, const json_t *record, const json_t *data)
{
	const char *time = hook_text(record, "timestamp"), *call = hook_text(data, "toolCallId");
	long long at;

	if (!call || !time || bw_text_parse_time(&at, time) != 0 || at > search->asked_at ||
	    digest_of(json_object_get(data, "arguments")) != search->digest)
		return;
	*search = (struct search){ search->asked_at, search->digest };
	snprintf(search->call, sizeof(search->call), "%s", call);
}

/* The call's own result names its shell. Later ones, of read_bash and stop_bash, may tell how that ended. */
static void note_result(struct search *search, const json_t *data)
{
	bw_event told = { 0 };
	const json_t *text = hook_at(data, "result.detailedContent");
	const char *id = copilot_shell_result(&told, text ? text : hook_at(data, "result.content"));
	int len = id ? (int)strcspn(id, " >") : 0;

	if (hook_is(data, "toolCallId", search->call)) {
		const json_t *error = json_object_get(data, "error");

		*search->call = '\0';
		snprintf(search->shell, sizeof(search->shell), "%.*s", len, id ? id : "");
		search->found = told;
		if (hook_is(error, "code", "denied") || hook_is(error, "code", "rejected") ||
		    copilot_refused(hook_text(error, "message")))
			search->found.result = BW_RESULT_NOT_RUN;
	} else if (search->found.result == BW_RESULT_RUNNING && id &&
	           hook_after(id, search->shell) == id + len) {
		search->found = told;
	}
}

static void visit(const json_t *record, void *arg)
{
	struct search *search = arg;
	const json_t *data = json_object_get(record, "data"), *notice = json_object_get(data, "kind");
	const json_t *code = json_object_get(notice, "exitCode");
	bool running = search->found.result == BW_RESULT_RUNNING;

	if (hook_is(record, "type", "tool.execution_start"))
		note_start(search, record, data);
	else if (hook_is(record, "type", "tool.execution_complete"))
		note_result(search, data);
	else if (running && hook_is(record, "type", "system.notification") &&
	         hook_is(notice, "shellId", search->shell) && json_is_integer(code))
		hook_exited(&search->found, (int)json_integer_value(code));
	/* A resumed session numbers its shells from the start again. */
	else if (running && hook_is(record, "type", "session.shutdown"))
		search->found.result = BW_RESULT_UNKNOWN;
}

bw_result copilot_recall(int *exit_code, const char *key, const char *transcript, void *arg)
{
	char *rest;
	struct search search = { strtoll(key, &rest, 10) };

	(void)arg;
	search.digest = strtoull(rest, NULL, 10);
	hook_scan(transcript, "\"type\"", visit, &search);
	*exit_code = search.found.exit_code;
	return search.found.result;
}
