/* What the transcripts say of an agent: its model, its effort, its tokens and what it was asked to do. */
#include "claude.h"

#include <time.h>

#define ASSISTANT "\"type\":\"assistant\""

enum { FLUSH_POLLS = 10, FLUSH_POLL_MS = 50 };

/* Each block of a reply is a record of its own, which repeats the reply's usage. */
static const struct hook_usage replies = {
	.type = "assistant",
	.needle = ASSISTANT,
	.id = "message.id",
	.model = "message.model",
	.effort = "effort",
	.tokens = { "message.usage.input_tokens", "message.usage.cache_creation_input_tokens",
	            "message.usage.cache_read_input_tokens", "message.usage.output_tokens" },
};

static void note_whether_working(const json_t *record, void *working)
{
	if (hook_is(record, "type", "assistant"))
		*(bool *)working = json_is_null(hook_at(record, "message.stop_reason")) ||
		                   hook_is(json_object_get(record, "message"), "stop_reason", "tool_use");
}

/* The host writes a moment late. A session catches up at its next Stop, but a subagent has no other. */
static void await_last_reply(const char *transcript)
{
	for (int poll = 0; poll < FLUSH_POLLS; poll++) {
		bool working = true;

		hook_scan(transcript, ASSISTANT, note_whether_working, &working);
		if (!working)
			return;
		nanosleep(&(struct timespec){ .tv_nsec = FLUSH_POLL_MS * 1000000L }, NULL);
	}
}

/* Beside SESSION.jsonl, the host keeps SESSION/subagents/agent-ID with each @ending. */
static const char *subagent_file(struct hook *hook, const char *ending)
{
	const char *own = hook_text(hook->payload, "agent_transcript_path"),
	           *session = hook->event.transcript;

	if (claude_stem(own))
		return hook_keep(hook, json_sprintf("%.*s%s", claude_stem(own), own, ending));
	if (!claude_stem(session) || !hook->event.agent)
		return NULL;
	return hook_keep(hook, json_sprintf("%.*s/subagents/agent-%s%s", claude_stem(session), session,
	                                    hook->event.agent, ending));
}

static void describe_subagent(struct hook *hook)
{
	const char *transcript = subagent_file(hook, ".jsonl");
	HOOK_AUTO(hook_drop_json) json_t *meta = hook_load(subagent_file(hook, ".meta.json"));

	if (!meta)
		return;
	if (hook->event.result != BW_RESULT_ENDED)
		await_last_reply(transcript);
	hook_read_usage(hook, transcript, &replies);
	hook_read_hand_off(hook, transcript, "\"parentUuid\":null", "message.content");
	if (!hook->event.hand_off && hook_text(meta, "description"))
		hook->event.hand_off = hook_keep(hook, json_incref(json_object_get(meta, "description")));
}

void claude_agent(struct hook *hook)
{
	if (hook->event.type == BW_EVENT_AGENT_STOP)
		describe_subagent(hook);
	else
		hook_read_usage(hook, hook->event.transcript, &replies);
}
