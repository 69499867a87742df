#include "base/written.h"

#include "base/text.h"

const char *written_hint(const char *text, size_t len, const json_error_t *why)
{
	size_t at = why->position > 0 && (size_t)why->position <= len ? (size_t)why->position - 1 : 0;
	size_t before = at;

	while (before && strchr(" \t\r\n", text[--before]))
		;
	if (json_error_code(why) == json_error_duplicate_key)
		return " (keep one of the two)";
	if (json_error_code(why) == json_error_invalid_utf8 || memchr(text, '\0', len))
		return " (save the file as UTF-8)";
	if (!len)
		return " (the file is empty)";
	if (text[at] == '/' || text[at] == '#')
		return " (JSON has no comments)";
	if (text[before] == ',' && (text[at] == '}' || text[at] == ']'))
		return " (remove the comma before it)";
	if (text[at] == '`')
		return " (remove the Markdown fence)";
	if (str_starts(why->text, "'}' expected near '\"") ||
	    str_starts(why->text, "']' expected near '\"") || str_starts(why->text, "']' expected near '{"))
		return " (a comma is missing before it)";
	return text[at] == '\'' || (text[at] & 0x80) ? " (JSON takes only straight double quotes)" : "";
}

const char *written_fault(scope *s, const char *text, size_t len)
{
	size_t mark = len >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
	json_error_t why;

	js_parse(s, text + mark, len - mark, JSON_DECODE_ANY, &why);
	return str_fmt(s, "line %d: %s%s", why.line, why.text, written_hint(text + mark, len - mark, &why));
}

/* jansson keeps no positions, but keeps the order of keys, so the text is followed alongside. */
struct walk {
	scope *s;
	strs *warnings;
	const char *at;
	int line;
};

static void move_to_key(struct walk *walk, const char *key)
{
	const char *quoted = str_fmt(walk->s, "\"%s\"", key), *found = walk->at;

	while ((found = strstr(found, quoted)) &&
	       found[strlen(quoted) + strspn(found + strlen(quoted), " \t\r\n")] != ':')
		found++;
	for (; found && walk->at <= found; walk->at++)
		walk->line += *walk->at == '\n';
}

static const char *complaint_about(scope *s, const char *key, const json_t *value,
                                   const struct written_key *row)
{
	const char *given = json_is_string(value) ? json_string_value(value) : js_dump(s, value);
	strs words = strs_split(s, row->values, " ");

	if (json_is_null(value) || (row->keys     ? json_is_object(value)
	                            : row->values ? strs_has(&words, str_lower(s, given))
	                                          : json_is_string(value) || json_is_number(value)))
		return NULL;
	return str_fmt(s, "%s cannot be %s%s", text_brief(s, key, 80), text_brief(s, js_dump(s, value), 60),
	               row->keys ? "; it takes an object" : text_suggest(s, str_lower(s, given), &words));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the table
static json_t *check_object(struct walk *walk, json_t *object, const struct written_key *keys)
{
	scope *s = walk->s;
	json_t *checked = js_object(s, ""), *value;
	const char *key;

	json_object_foreach(object, key, value) {
		const struct written_key *row = keys;
		const char *lower = str_lower(s, key);
		strs names = { 0 };

		for (; row->names && !str_eq(row->names, "*") && !str_among(lower, row->names); row++)
			strs_add_all(s, &names, strs_split(s, row->names, " ").at);
		move_to_key(walk, key);

		const char *complaint = row->names
		                                ? complaint_about(s, key, value, row)
		                                : str_fmt(s, "unknown key \"%s\"%s", text_brief(s, key, 80),
		                                          text_suggest(s, lower, &names));

		if (complaint)
			PUSH(s, *walk->warnings, str_fmt(s, "line %d: %s", walk->line, complaint));
		js_put(s, checked, str_among(lower, str_or(row->names, "")) ? lower : key,
		       row->keys && json_is_object(value) ? check_object(walk, value, row->keys) : value);
	}
	return checked;
}

json_t *written_check(strs *warnings, scope *s, const char *text, json_t *object,
                      const struct written_key *keys)
{
	return check_object(&(struct walk){ s, warnings, text, 1 }, object, keys);
}
