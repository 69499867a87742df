#include "base/js.h"

#include "base/text.h"

#include <errno.h>

static void drop(void *slot)
{
	json_decref(*(json_t **)slot);
}

static json_t **slot_new(scope *s)
{
	return scope_hold(s, sizeof(json_t *), drop);
}

static json_t *made(scope *s, json_t *value)
{
	if (!value)
		scope_out_of_memory(s);
	return value;
}

/* The slot is taken first, so that the value cannot be lost between the two allocations. */
#define OWN(s, make)                                                                                         \
	json_t **slot = slot_new(s);                                                                         \
	return *slot = made(s, make)

json_t *js_hold(scope *s, json_t *value)
{
	json_t **slot = slot_new(s);

	return *slot = json_incref(value);
}

json_t *js_array(scope *s)
{
	OWN(s, json_array());
}

static json_t *empty_object(scope *s)
{
	OWN(s, json_object());
}

json_t *js_integer(scope *s, int64_t value)
{
	OWN(s, json_integer(value));
}

json_t *js_text(scope *s, const char *text)
{
	if (!text)
		return json_null();
	const char *valid = text_valid(s, text, strlen(text));

	OWN(s, json_string_nocheck(valid));
}

json_t *js_deep_copy(scope *s, const json_t *value)
{
	OWN(s, json_deep_copy(value));
}

json_t *js_copy(scope *s, const json_t *value)
{
	json_t *copy = json_is_array(value) ? js_array(s) : empty_object(s);
	const char *key;
	json_t *member;

	EACH_JSON(item, value)
		js_add(s, copy, item);
	json_object_foreach((json_t *)value, key, member)
		js_put(s, copy, key, member);
	return copy;
}

json_t *js_list(scope *s, const strs *list)
{
	json_t *array = js_array(s);

	EACH(text, *list)
		js_add(s, array, js_text(s, *text));
	return array;
}

void js_add(scope *s, json_t *array, json_t *value)
{
	if (json_array_append(array, value ? value : json_null()))
		scope_out_of_memory(s);
}

void js_put(scope *s, json_t *object, const char *key, json_t *value)
{
	if (json_object_set_nocheck(object, text_valid(s, key, strlen(key)), value ? value : json_null()))
		scope_out_of_memory(s);
}

/* NULL to leave the key out. */
static json_t *next_value(scope *s, char type, va_list *args)
{
	switch (type) {
	case 's':
	case 'S': {
		const char *text = va_arg(*args, const char *);

		return text || type == 's' ? js_text(s, text) : NULL;
	}
	case 'b':
	case 'B':
		return va_arg(*args, int) ? json_true() : type == 'b' ? json_false() : NULL;
	case 'i':
		return js_integer(s, va_arg(*args, int));
	case 'I':
		return js_integer(s, va_arg(*args, int64_t));
	case 'l':
		return js_list(s, va_arg(*args, const strs *));
	default: {
		json_t *value = va_arg(*args, json_t *);

		return value || type == 'O' ? value : json_null();
	}
	}
}

static void set_all(scope *s, json_t *object, const char *spec, va_list *args)
{
	while (*(spec += strspn(spec, " "))) {
		size_t len = strcspn(spec, ":");
		json_t *value = next_value(s, spec[len + 1], args);

		if (value && json_object_setn_nocheck(object, spec, len, value))
			scope_out_of_memory(s);
		spec += len + 2;
	}
}

json_t *js_object(scope *s, const char *spec, ...)
{
	json_t *object = empty_object(s);
	va_list args;

	va_start(args, spec);
	set_all(s, object, spec, &args);
	va_end(args);
	return object;
}

void js_set(scope *s, json_t *object, const char *spec, ...)
{
	va_list args;

	va_start(args, spec);
	set_all(s, object, spec, &args);
	va_end(args);
}

void js_take(scope *s, json_t *object, const json_t *from, const char *keys)
{
	for (size_t len; (len = strcspn(keys += strspn(keys, " "), " ")); keys += len) {
		json_t *value = json_object_getn(from, keys, len);

		if (value && json_object_setn_nocheck(object, keys, len, value))
			scope_out_of_memory(s);
	}
}

json_t *js_object_at(scope *s, json_t *object, const char *key)
{
	json_t *member = js_get(object, key);

	if (!json_is_object(member))
		js_put(s, object, key, member = empty_object(s));
	return member;
}

json_t *js_array_at(scope *s, json_t *object, const char *key)
{
	json_t *member = js_get(object, key);

	if (!json_is_array(member))
		js_put(s, object, key, member = js_array(s));
	return member;
}

json_t *js_get(const json_t *object, const char *key)
{
	json_t *value = json_object_get(object, key);

	return json_is_null(value) ? NULL : value;
}

json_t *js_at(const json_t *object, const char *path)
{
	for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
		object = json_object_getn(object, path, (size_t)(dot - path));
	return js_get(object, path);
}

const char *js_str(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

int64_t js_int(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

bool js_is(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

bool js_says(const json_t *object, const char *key, const char *text)
{
	return str_eq(js_str(object, key), text);
}

strs js_strs(scope *s, const json_t *array)
{
	strs list = { 0 };

	EACH_JSON(item, array)
		if (json_is_string(item))
			PUSH(s, list, json_string_value(item));
	return list;
}

struct feed {
	const char *text;
	size_t left;
	bool starved;
};

/* jansson drops a string's character when it has no room, and clears errno at the next number. */
static size_t feed_to_quote(void *into, size_t room, void *arg)
{
	struct feed *feed = arg;
	size_t len = feed->left < room ? feed->left : room;
	const char *quote = len ? memchr(feed->text, '"', len) : NULL;

	feed->starved |= errno == ENOMEM;
	if (!len || feed->starved)
		return 0;
	len = quote ? (size_t)(quote + 1 - feed->text) : len;
	memcpy(into, feed->text, len);
	feed->text += len;
	feed->left -= len;
	return len;
}

json_t *js_parse(scope *s, const char *text, size_t len, size_t flags, json_error_t *why)
{
	json_t **slot = slot_new(s);
	struct feed feed = { text, len };

	/* jansson reports some failed allocations as bad syntax, and others not at all. */
	errno = 0;
	*slot = json_load_callback(feed_to_quote, &feed, flags, why);
	if (feed.starved || errno == ENOMEM)
		scope_out_of_memory(s);
	return *slot;
}

json_t *js_parse_foreign(scope *s, const char *text, size_t len)
{
	size_t mark = len >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
	char *copy = str_part(s, text + mark, len - mark);

	text_mend_json(copy, len - mark);
	json_t *value = js_parse(s, copy, len - mark, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);

	scope_release(s, copy);
	return value;
}

const char *js_dump(scope *s, const json_t *value)
{
	char *text = NULL;

	for (size_t room = 4096;;) {
		text = scope_resize(s, text, room + 1);
		size_t len = json_dumpb(value, text, room, JSON_COMPACT | JSON_ENCODE_ANY);

		if (!len)
			scope_out_of_memory(s);
		if (len <= room) {
			text[len] = '\0';
			return scope_resize(s, text, len + 1);
		}
		room = len;
	}
}
