/*
 * What the transcript proves about a shell call whose end no hook reported. The host's own prompt and
 * rules come after BeforeTool, and a call that they refuse gets no AfterTool. Hooks are told no call id,
 * so the call is known by when it began and by a digest of its command.
 */
#include "gemini.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct search {
	uint64_t digest;
	const char *began;
	bw_result result;
};

/* FNV-1a. */
uint64_t gemini_digest(const char *text)
{
	uint64_t sum = 0xcbf29ce484222325;

	for (const char *at = text; at && *at; at++)
		sum = (sum ^ (unsigned char)*at) * 0x100000001b3;
	return sum;
}

static uint64_t digest(const json_t *arguments)
{
	return gemini_digest(hook_text(arguments, "command"));
}

const char *gemini_recall_key(struct hook *hook)
{
	const char *began = hook_text(hook->payload, "timestamp");

	return began ? hook_keep(hook, json_sprintf("%" PRIx64 " %s", digest(hook->input), began)) : NULL;
}

static bw_result outcome(const json_t *call)
{
	const json_t *part =
	        json_object_get(json_array_get(json_object_get(call, "result"), 0), "functionResponse");
	const json_t *response = json_object_get(part, "response");
	const char *error = hook_text(response, "error");
	long pid = gemini_background(hook_text(response, "output"));

	if (hook_after(error, "Tool execution denied by policy.") ||
	    hook_after(error, "[Operation Cancelled] Reason: User denied execution."))
		return BW_RESULT_NOT_RUN;
	/* The process leads a group of its own. */
	if (pid > 1)
		return kill((pid_t)-pid, 0) != 0 && errno == ESRCH ? BW_RESULT_ENDED : BW_RESULT_RUNNING;
	/* Any other error may be the gate's own refusal of a repeat, while the first call still runs. */
	return hook_is(call, "status", "cancelled") ? BW_RESULT_ENDED : BW_RESULT_UNKNOWN;
}

static void visit(const json_t *record, void *arg)
{
	struct search *search = arg;
	const json_t *call;
	size_t i;

	json_array_foreach(json_object_get(record, "toolCalls"), i, call) {
		const char *ended = hook_text(call, "timestamp");

		if (search->result == BW_RESULT_UNKNOWN && ended && strcmp(ended, search->began) >= 0 &&
		    digest(json_object_get(call, "args")) == search->digest)
			search->result = outcome(call);
	}
}

bw_result gemini_recall(int *exit_code, const char *key, const char *transcript, void *arg)
{
	struct search search = { 0 };
	char *rest;

	(void)arg;
	*exit_code = 0;
	if (!key || !transcript)
		return BW_RESULT_UNKNOWN;
	search.digest = strtoull(key, &rest, 16);
	search.began = hook_after(rest, " ");
	if (search.began)
		hook_scan(transcript, "\"toolCalls\"", visit, &search);
	return search.result;
}
