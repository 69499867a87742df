#include "base/text.h"

#include <ctype.h>

size_t utf8_decode(uint32_t *code, const char *text, size_t len)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t size = bytes[0] < 0x80   ? 1
	              : bytes[0] < 0xc0 ? 0
	              : bytes[0] < 0xe0 ? 2
	              : bytes[0] < 0xf0 ? 3
	                                : 4;

	*code = bytes[0];
	if (size < 2)
		return size;
	if (size > len || bytes[0] > 0xf4)
		return 0;
	*code &= 0xffU >> (size + 1);
	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	return *code < least[size] || *code > 0x10ffff || (*code & ~0x7ffU) == 0xd800 ? 0 : size;
}

void utf8_append(scope *s, buf *b, uint32_t code)
{
	static const unsigned char lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);

	buf_char(s, b, (char)(lead[more] | code >> 6 * more));
	while (more--)
		buf_char(s, b, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

int text_hex4(const char *text)
{
	int value = 0;

	for (int i = 0; i < 4; i++) {
		if (!isxdigit((unsigned char)text[i]))
			return -1;
		value = value * 16 + (text[i] <= '9' ? text[i] - '0' : (text[i] | 0x20) - 'a' + 10);
	}
	return value;
}

static bool misleads_a_terminal(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

enum keep { KEEP_ALL, KEEP_LINES, KEEP_NONE };

static const char *escaped(scope *s, const char *text, size_t len, enum keep keep)
{
	buf out = { 0 };

	buf_reserve(s, &out, len);
	for (size_t at = 0, size; at < len; at += size ? size : 1) {
		uint32_t code;

		size = utf8_decode(&code, text + at, len - at);
		bool spacing = code == '\n' || code == '\t';

		if (!size || !code)
			buf_fmt(s, &out, "\\x%02x", (unsigned char)text[at]);
		else if (keep == KEEP_ALL || !misleads_a_terminal(code) || (spacing && keep == KEEP_LINES))
			buf_add(s, &out, text + at, size);
		else if (spacing)
			buf_str(s, &out, code == '\n' ? "\\n" : "\\t");
		else
			buf_fmt(s, &out, code < 0x80 ? "\\x%02x" : "\\u%04x", code);
	}
	return out.at;
}

const char *text_valid(scope *s, const char *text, size_t len)
{
	return escaped(s, text, len, KEEP_ALL);
}

const char *text_printable(scope *s, const char *text, size_t len, bool keep_lines)
{
	return escaped(s, text, len, keep_lines ? KEEP_LINES : KEEP_NONE);
}

const char *text_brief(scope *s, const char *text, size_t limit)
{
	text = str_clip(s, str_or(text, ""), limit);
	return text_printable(s, text, strlen(text), false);
}

/* The top six bits of the UTF-16 unit that a \u escape at @p at spells, or 0. */
static int unit_class(const char *json, size_t at, size_t len)
{
	int unit = at + 6 <= len && json[at] == '\\' && json[at + 1] == 'u' ? text_hex4(json + at + 2) : -1;

	return unit < 0 ? 0 : unit & 0xfc00;
}

void text_mend_json(char *json, size_t len)
{
	for (size_t at = 0; at < len;) {
		uint32_t code;
		size_t size = 1;

		if (json[at] == '\\') {
			int class = unit_class(json, at, len);

			size = 2;
			if (class == 0xd800 && unit_class(json, at + 6, len) == 0xdc00)
				size = 12;
			else if (class == 0xd800 || class == 0xdc00)
				for (size_t i = 0; i < 4; i++)
					json[at + 2 + i] = "fffd"[i];
		} else if ((json[at] & 0x80) && !(size = utf8_decode(&code, json + at, len - at))) {
			json[at] = '?';
		}
		at += size;
	}
}

const char *text_quote(scope *s, const char *word)
{
	static const char plain[] =
	        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
	buf out = { 0 };

	if (*word && !word[strspn(word, plain)])
		return word;
	buf_char(s, &out, '\'');
	for (; *word; word++)
		buf_add(s, &out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
	buf_char(s, &out, '\'');
	return out.at;
}

const char *text_quote_all(scope *s, const char *const *words)
{
	strs quoted = { 0 };

	for (; words && *words; words++)
		PUSH(s, quoted, text_quote(s, *words));
	return strs_join(s, &quoted, " ");
}

enum { LONGEST_NAME = 64 };

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Edit distance, where case is free and swapping two neighbours is one edit. */
static size_t distance(const char *a, const char *b)
{
	size_t rows = strlen(a), columns = strlen(b);
	size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = { { 0 } };

	if (rows > LONGEST_NAME || columns > LONGEST_NAME)
		return SIZE_MAX;
	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);

			cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
			                     cost[i - 1][j - 1] + !same);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[rows][columns];
}

const char *text_nearest(const char *word, const char *const *names)
{
	size_t len = strlen(word), allowed = len < 5 ? 1 : len < 9 ? 2 : 3, best = SIZE_MAX;
	const char *nearest = NULL;

	for (; names && *names; names++) {
		size_t cost = distance(word, *names);
		bool part =
		        len > 3 && strlen(*names) > 3 && (strstr(*names, word) || str_starts(word, *names));

		if ((cost <= allowed || part) && cost < best) {
			best = cost;
			nearest = *names;
		}
	}
	return nearest;
}

const char *text_suggest(scope *s, const char *word, const strs *names)
{
	const char *nearest = text_nearest(word, names->at);

	if (nearest)
		return str_fmt(s, "; did you mean \"%s\"?", nearest);
	return names->len ? str_fmt(s, "; use one of: %s", strs_join(s, names, ", ")) : "";
}

const char *text_some(scope *s, const strs *items)
{
	enum { MOST_NAMED = 5 };
	buf text = { 0 };

	for (size_t i = 0; i < items->len && i < MOST_NAMED; i++)
		buf_fmt(s, &text, "%s%s", i ? ", " : "", text_brief(s, items->at[i], 120));
	if (items->len > MOST_NAMED)
		buf_fmt(s, &text, " and %zu more", items->len - MOST_NAMED);
	return buf_text(&text);
}
