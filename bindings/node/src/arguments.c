/* Copies a JavaScript object of buffers, lists of buffers and numbers. What it lacks stays zero. */
#include "addon.h"

#include <stdlib.h>
#include <string.h>

struct block {
	struct block *next;
	max_align_t data[];
};

struct reader {
	napi_env env;
	napi_value from;
	struct block **blocks;
	bool failed;
};

static void *allocate(struct reader *r, size_t size)
{
	struct block *block = calloc(1, sizeof(*block) + size);

	if (!block) {
		r->failed = true;
		return NULL;
	}
	block->next = *r->blocks;
	*r->blocks = block;
	return block->data;
}

static napi_value member(struct reader *r, const char *key)
{
	napi_value value = NULL;

	r->failed |= napi_get_named_property(r->env, r->from, key, &value) != napi_ok;
	return value;
}

static const char *copy(struct reader *r, napi_value value, size_t *len)
{
	bool present = false;
	void *bytes;

	if (napi_is_buffer(r->env, value, &present) != napi_ok || !present ||
	    napi_get_buffer_info(r->env, value, &bytes, len) != napi_ok)
		return NULL;
	char *text = allocate(r, *len + 1);

	return text && *len ? memcpy(text, bytes, *len) : text;
}

static const char *text(struct reader *r, const char *key)
{
	return copy(r, member(r, key), &(size_t){ 0 });
}

static const char *const *words(struct reader *r, const char *key)
{
	napi_value list = member(r, key), word;
	uint32_t count;

	if (napi_get_array_length(r->env, list, &count) != napi_ok)
		return NULL;
	const char **all = allocate(r, ((size_t)count + 1) * sizeof(*all));

	for (uint32_t i = 0; all && i < count && napi_get_element(r->env, list, i, &word) == napi_ok; i++)
		all[i] = copy(r, word, &(size_t){ 0 });
	return all;
}

static int64_t number(struct reader *r, const char *key)
{
	int64_t value = 0;

	napi_get_value_int64(r->env, member(r, key), &value);
	return value;
}

static void read_event(bw_event *event, struct reader *r)
{
	*event = (bw_event){
		.size = sizeof(*event),
		.type = (bw_event_type)number(r, "type"),
		.cannot_ask = (int)number(r, "cannotAsk"),
		.host = text(r, "host"),
		.session = text(r, "session"),
		.agent = text(r, "agent"),
		.agent_type = text(r, "agentType"),
		.cwd = text(r, "cwd"),
		.session_dir = text(r, "sessionDir"),
		.transcript = text(r, "transcript"),
		.source = text(r, "source"),
		.model = text(r, "model"),
		.pid = (long)number(r, "pid"),
		.tool = (bw_tool)number(r, "tool"),
		.tool_name = text(r, "toolName"),
		.call = text(r, "call"),
		.paths = words(r, "paths"),
		.input = text(r, "input"),
		.guarded = words(r, "guarded"),
		.result = (bw_result)number(r, "result"),
		.exit_code = (int)number(r, "exitCode"),
		.detail = text(r, "detail"),
		.turn = (bw_turn)number(r, "turn"),
		.deadline_ms = (int)number(r, "deadlineMs"),
		.recall_key = text(r, "recallKey"),
		.effort = text(r, "effort"),
		.hand_off = text(r, "handOff"),
		.tokens = number(r, "tokens"),
	};
	event->command = copy(r, member(r, "command"), &event->command_len);
}

bool arguments_read(struct arguments *into, napi_env env, napi_value from)
{
	struct reader r = { env, from, &into->blocks, false };
	void *handle;

	if (napi_get_value_external(env, member(&r, "handle"), &handle) == napi_ok)
		into->object = ((struct handle *)handle)->object;
	into->name = text(&r, "name");
	into->dir = text(&r, "dir");
	into->text = copy(&r, member(&r, "text"), &into->text_len);
	into->words = words(&r, "words");
	into->number = (int)number(&r, "number");
	into->recalls = number(&r, "recalls");
	read_event(&into->event, &r);
	return !r.failed;
}

void arguments_free(struct arguments *arguments)
{
	while (arguments->blocks) {
		struct block *next = arguments->blocks->next;

		free(arguments->blocks);
		arguments->blocks = next;
	}
}
