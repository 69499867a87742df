/* jansson under a scope: the scope holds a reference to each value made here, and any text is accepted. */
#ifndef BW_BASE_JS_H
#define BW_BASE_JS_H

#include "base/str.h"

#include <jansson.h>

/*
 * A spec is a list such as "kind:s exitCode:i", with one argument for each key:
 *   s  const char *, NULL as null      S  the same, left out when NULL
 *   o  json_t *, NULL as null          O  the same, left out when NULL
 *   b  bool                            B  the same, left out when false
 *   i  int      I  int64_t             l  const strs *
 */
json_t *js_object(scope *s, const char *spec, ...);
void js_set(scope *s, json_t *object, const char *spec, ...);
void js_put(scope *s, json_t *object, const char *key, json_t *value);
/** Copy those of the space-separated @p keys that @p from has. */
void js_take(scope *s, json_t *object, const json_t *from, const char *keys);
/** The object or array at @p key, made if it is missing. */
json_t *js_object_at(scope *s, json_t *object, const char *key);
json_t *js_array_at(scope *s, json_t *object, const char *key);

json_t *js_array(scope *s);
void js_add(scope *s, json_t *array, json_t *value);
json_t *js_integer(scope *s, int64_t value);
json_t *js_text(scope *s, const char *text);
json_t *js_list(scope *s, const strs *list);
/** A copy that shares the members. */
json_t *js_copy(scope *s, const json_t *value);
json_t *js_deep_copy(scope *s, const json_t *value);
/** Keep @p value alive for the scope, whatever becomes of its container. */
json_t *js_hold(scope *s, json_t *value);

/* These read a missing key, or one of another type, as NULL, 0 or false. */
json_t *js_get(const json_t *object, const char *key);
json_t *js_at(const json_t *object, const char *path); /* Keys joined by dots. */
const char *js_str(const json_t *object, const char *key);
int64_t js_int(const json_t *object, const char *key);
bool js_is(const json_t *object, const char *key);
bool js_says(const json_t *object, const char *key, const char *text);
strs js_strs(scope *s, const json_t *array);

/** NULL if the text is not JSON; @p why is optional. */
json_t *js_parse(scope *s, const char *text, size_t len, size_t flags, json_error_t *why);
/** Like js_parse(), for text that JavaScript or an editor may have written. */
json_t *js_parse_foreign(scope *s, const char *text, size_t len);
const char *js_dump(scope *s, const json_t *value);

#define EACH_JSON(item, array)                                                                               \
	for (size_t item##_at = 0, item##_go = 1; item##_go && item##_at < json_array_size(array);           \
	     item##_at++)                                                                                    \
		for (json_t *item = (item##_go = 0, json_array_get(array, item##_at)); !item##_go;           \
		     item##_go = 1)

#endif
