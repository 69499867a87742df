#include "document.h"

#include "base/text.h"
#include "output.h"

json_t *parse_answer(const char *json)
{
	json_t *answer = js_parse(command_scope, json, strlen(json), JSON_ALLOW_NUL, NULL);

	if (!answer)
		scope_out_of_memory(command_scope);
	return answer;
}

json_t *take_effects(bw_effects *effects)
{
	json_t *actions = parse_answer(bw_effects_json(effects));

	bw_effects_free(effects);
	return actions;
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
	return str_or(json_string_value(member(object, path)), "");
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

const char *texts_joined(const json_t *array, const char *separator)
{
	strs texts = js_strs(command_scope, array);

	return strs_join(command_scope, &texts, separator);
}

/* jansson's other layouts, which js_dump() does not offer. */
static const char *json_laid_out(const json_t *value, size_t flags)
{
	size_t len = json_dumpb(value, NULL, 0, flags | JSON_ENCODE_ANY);
	char *text = scope_alloc(command_scope, len + 1);

	if (!len || json_dumpb(value, text, len, flags | JSON_ENCODE_ANY) != len)
		scope_out_of_memory(command_scope);
	return text;
}

const char *value_text(const json_t *value)
{
	return json_is_string(value) ? json_string_value(value) : json_laid_out(value, 0);
}

/* Print one run of DEL and non-ASCII bytes, which in JSON can only be inside a string. */
static void print_beyond_ascii(const char *run, size_t len)
{
	const char *safe = text_printable(command_scope, run, len, false);

	if (strlen(safe) == len && !memcmp(safe, run, len)) {
		fputs(safe, stdout);
		return;
	}
	const char *escaped =
	        json_laid_out(js_text(command_scope, str_part(command_scope, run, len)), JSON_ENSURE_ASCII);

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
	const char *text = json_laid_out(value, JSON_INDENT(2));

	print_json_text(text, strlen(text));
	end_line();
}

static struct {
	int exit_code;
	const char *message;
} failure;

json_t *answer_in(struct json_reply *reply)
{
	json_t *answer = reply->json ? parse_answer(reply->json) : NULL;

	if (!answer) {
		failure.exit_code = bw_error_code(reply->err) == BW_ENOREPO ? EXIT_USAGE : EXIT_NO;
		failure.message = str_copy(command_scope, bw_error_message(reply->err));
	}
	bw_free(reply->json);
	bw_error_free(reply->err);
	return answer;
}

const char *failure_message(void)
{
	return failure.message;
}

int report_answer(const struct call *call, const json_t *answer, view_fn *view)
{
	if (!answer)
		return complain(failure.exit_code, "%s", failure.message);
	(call->json ? print_json : view)(answer);
	return EXIT_OK;
}

int report_verdict(const struct call *call, const json_t *answer, view_fn *view)
{
	int code = report_answer(call, answer, view);

	return code || true_at(answer, "ok") ? code : EXIT_NO;
}
