#include "document.h"

#include "command.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

json_t *document(const char *json)
{
	return must(json_loads(json, JSON_ALLOW_NUL, NULL));
}

json_t *take_effects(bw_effects *effects)
{
	json_t *actions = document(bw_effects_json(effects));

	bw_effects_free(effects);
	return actions;
}

json_t *json_text(const char *text)
{
	json_t *string = json_string(text);

	if (string)
		return string;
	AUTO(free_bw_text) char *safe = must(bw_text_printable(text, strlen(text), true));

	return must(json_string(safe));
}

json_t *member(const json_t *object, const char *path)
{
	size_t len = strcspn(path, ".");
	json_t *value = json_object_getn(object, path, len);

	while (path[len]) {
		path += len + 1;
		len = strcspn(path, ".");
		value = json_object_getn(value, path, len);
	}
	return json_is_null(value) ? NULL : value;
}

const char *text_at(const json_t *object, const char *path)
{
	const char *text = json_string_value(member(object, path));

	return text ? text : "";
}

long long number_at(const json_t *object, const char *path)
{
	return json_integer_value(member(object, path));
}

bool true_at(const json_t *object, const char *path)
{
	const json_t *value = member(object, path);

	return json_is_true(value);
}

bool text_is(const json_t *object, const char *path, const char *expected)
{
	return !strcmp(text_at(object, path), expected);
}

char *join_texts(const json_t *array, const char *separator)
{
	char *joined = NULL;
	size_t len;
	FILE *stream = must(open_memstream(&joined, &len));

	EACH_JSON(item, array)
		fprintf(stream, "%s%s", item_at ? separator : "",
		        json_is_string(item) ? json_string_value(item) : "");
	fclose(stream);
	return must(joined);
}

/* Print one run of DEL and non-ASCII bytes, which in JSON can only be inside a string. */
static void print_beyond_ascii(const char *run, size_t len)
{
	AUTO(free_bw_text) char *safe = must(bw_text_printable(run, len, false));

	if (strlen(safe) == len && !memcmp(safe, run, len)) {
		fputs(safe, stdout);
		return;
	}
	json_auto_t *string = json_stringn(run, len);
	AUTO(free_text) char *escaped = must(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));

	for (const char *at = escaped + 1; at[1]; at++) {
		if (*at == '\x7f')
			fputs("\\u007F", stdout);
		else
			putchar(*at);
	}
}

void print_json_text(const char *json, size_t len)
{
	for (size_t start = 0, end = 0; start < len; start = end) {
		bool ascii = (unsigned char)json[start] < 0x7f;

		while (end < len && ((unsigned char)json[end] < 0x7f) == ascii)
			end++;
		if (ascii)
			fwrite(json + start, 1, end - start, stdout);
		else
			print_beyond_ascii(json + start, end - start);
	}
}

void print_json(const json_t *value)
{
	AUTO(free_text) char *text = must(json_dumps(value, JSON_INDENT(2) | JSON_ENCODE_ANY));

	print_json_text(text, strlen(text));
	end_line();
}

void report(bool json, const json_t *answer, view_fn *view)
{
	(json ? print_json : view)(answer);
}

json_t *take_reply(struct json_reply *reply)
{
	AUTO(free_bw_text) char *json = reply->json;

	reply->json = NULL;
	return document(json);
}

int report_reply(bool json, struct json_reply *reply, view_fn *view)
{
	if (!reply->json)
		return fail_with(reply->err);
	json_auto_t *answer = take_reply(reply);

	report(json, answer, view);
	return EXIT_OK;
}
