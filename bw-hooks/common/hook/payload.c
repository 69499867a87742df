/* Reading a host's payload. */
#include "hook/hook.h"

#include <bw/text.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_READ = 16 << 10, PAYLOAD_LIMIT = 64 << 20, DRAIN_LIMIT = 1 << 30 };

static size_t read_some(char *into, size_t room)
{
	ssize_t got;

	while ((got = read(STDIN_FILENO, into, room)) < 0)
		if (errno != EINTR)
			hook_fail("standard input cannot be read");
	return (size_t)got;
}

/* A host that cannot finish writing reports a broken hook, and may then disregard its refusal. */
static void drain(void)
{
	static char sink[64 << 10];
	size_t got = 1;

	for (size_t total = 0; got > 0 && total < DRAIN_LIMIT; total += got)
		got = read_some(sink, sizeof(sink));
}

char *hook_read(size_t *len)
{
	char *text = NULL;
	size_t room = 0;

	for (*len = 0; *len <= PAYLOAD_LIMIT;) {
		if (*len == room) {
			room = room ? room * 4 : FIRST_READ;
			room = room < PAYLOAD_LIMIT ? room : PAYLOAD_LIMIT + 1;
			char *grown = realloc(text, room);
			if (!grown)
				hook_fail("out of memory");
			text = grown;
		}
		size_t got = read_some(text + *len, room - *len);
		if (got == 0)
			return text;
		*len += got;
	}
	drain();
	return text;
}

void hook_sniff(char *name, size_t size, const char *text, size_t len)
{
	static const char key[] = "\"hook_event_name\"";
	const char *end = text + len, *at = memmem(text, len, key, sizeof(key) - 1);
	size_t used = 0;

	if (at) {
		at += sizeof(key) - 1;
		at = memchr(at, '"', (size_t)(end - at));
	}
	while (at && ++at < end && *at != '"' && used + 1 < size)
		name[used++] = *at;
	name[used] = '\0';
}

json_t *hook_parse(char *text, size_t len, json_error_t *why)
{
	bw_text_mend_json(text, len);
	errno = 0;
	json_t *json = json_loadb(text, len, JSON_ALLOW_NUL, why);

	/* JavaScript writes numbers up to 1e21 as plain digits, which is more than an integer holds. */
	if (!json && json_error_code(why) == json_error_numeric_overflow)
		json = json_loadb(text, len, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, why);
	/* jansson reports a failed allocation as bad syntax. */
	if (!json && errno == ENOMEM)
		hook_fail("out of memory");
	return json;
}

json_t *hook_payload(char *text, size_t len)
{
	json_error_t why;
	char message[96];

	if (len > PAYLOAD_LIMIT)
		hook_fail("the payload is over the limit of 64 MiB");
	size_t mark = len >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
	json_t *payload = hook_parse(text + mark, len - mark, &why);

	if (!payload) {
		/* The parser's own message quotes the input, which may hold a secret. */
		snprintf(message, sizeof(message), "the payload is not valid JSON (at byte %d)",
		         why.position);
		hook_fail(message);
	}
	if (!json_is_object(payload))
		hook_fail("the payload is not a JSON object");
	return payload;
}

const char *hook_text(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);
	const char *text = json_string_value(value);

	return text && *text && strlen(text) == json_string_length(value) ? text : NULL;
}

json_t *hook_at(const json_t *root, const char *path)
{
	json_t *value = NULL;

	for (; root && path; root = value) {
		size_t len = strcspn(path, ".");

		value = json_is_array(root) ? json_array_get(root, strtoul(path, NULL, 10))
		                            : json_object_getn(root, path, len);
		path = path[len] ? path + len + 1 : NULL;
	}
	return value;
}

void hook_alias(json_t *payload, const char *key, const char *path)
{
	json_t *value = hook_at(payload, path);

	if (value && json_object_set(payload, key, value) != 0)
		hook_fail("out of memory");
}

bool hook_is(const json_t *object, const char *key, const char *want)
{
	const char *text = hook_text(object, key);

	return text && strcmp(text, want) == 0;
}

const char *hook_after(const char *text, const char *prefix)
{
	size_t len = strlen(prefix);

	return text && strncmp(text, prefix, len) == 0 ? text + len : NULL;
}

const char *hook_exit_code(int *code, const char *text)
{
	size_t digits = text ? strspn(text, "0123456789") : 0;

	if (digits < 1 || digits > 3)
		return NULL;
	*code = (int)strtol(text, NULL, 10);
	return text + digits;
}
