#include "base/str.h"

#include <stdio.h>
#include <stdlib.h>

void buf_reserve(scope *s, buf *b, size_t more)
{
	size_t need = b->len + more + 1;

	if (need <= b->cap)
		return;
	if (need < b->cap * 2)
		need = b->cap * 2;
	b->at = scope_resize(s, b->at, need < 24 ? 24 : need);
	b->cap = need < 24 ? 24 : need;
	b->at[b->len] = '\0';
}

void buf_add(scope *s, buf *b, const void *bytes, size_t len)
{
	buf_reserve(s, b, len);
	if (len)
		memcpy(b->at + b->len, bytes, len);
	b->len += len;
	b->at[b->len] = '\0';
}

void buf_char(scope *s, buf *b, char c)
{
	buf_add(s, b, &c, 1);
}

void buf_str(scope *s, buf *b, const char *text)
{
	buf_add(s, b, text, strlen(text));
}

void buf_vfmt(scope *s, buf *b, const char *format, va_list args)
{
	char brief[256];
	va_list again;

	va_copy(again, args);
	int len = vsnprintf(brief, sizeof(brief), format, again);
	va_end(again);
	if (len < 0)
		scope_out_of_memory(s);
	buf_reserve(s, b, (size_t)len);
	if ((size_t)len < sizeof(brief))
		memcpy(b->at + b->len, brief, (size_t)len + 1);
	else
		vsnprintf(b->at + b->len, (size_t)len + 1, format, args);
	b->len += (size_t)len;
}

void buf_fmt(scope *s, buf *b, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vfmt(s, b, format, args);
	va_end(args);
}

const char *buf_text(const buf *b)
{
	return b->at ? b->at : "";
}

char *str_copy(scope *s, const char *text)
{
	return text ? str_part(s, text, strlen(text)) : NULL;
}

char *str_part(scope *s, const char *text, size_t len)
{
	return memcpy(scope_alloc(s, len + 1), text, len);
}

char *str_fmt(scope *s, const char *format, ...)
{
	buf b = { 0 };
	va_list args;

	va_start(args, format);
	buf_vfmt(s, &b, format, args);
	va_end(args);
	return b.at;
}

char *str_lower(scope *s, const char *text)
{
	char *copy = str_part(s, text, strlen(text));

	for (char *c = copy; *c; c++)
		if (*c >= 'A' && *c <= 'Z')
			*c = (char)(*c - 'A' + 'a');
	return copy;
}

char *str_trim(scope *s, const char *text)
{
	text += strspn(text, " \t\r\n");
	size_t len = strlen(text);

	while (len && strchr(" \t\r\n", text[len - 1]))
		len--;
	return str_part(s, text, len);
}

const char *str_clip(scope *s, const char *text, size_t limit)
{
	if (!text || strnlen(text, limit + 1) <= limit)
		return text;
	while (limit && (text[limit] & 0xc0) == 0x80)
		limit--;
	return str_fmt(s, "%.*s...", (int)limit, text);
}

bool str_eq(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *str_after(const char *text, const char *prefix)
{
	size_t len = strlen(prefix);

	return text && strncmp(text, prefix, len) == 0 ? text + len : NULL;
}

bool str_starts(const char *text, const char *prefix)
{
	return str_after(text, prefix) != NULL;
}

bool str_ends(const char *text, const char *suffix)
{
	return text && strlen(text) >= strlen(suffix) && str_eq(text + strlen(text) - strlen(suffix), suffix);
}

bool str_among_n(const char *word, size_t len, const char *words)
{
	for (const char *at = words; len && *word && at && (at = strchr(at, *word)); at++)
		if ((at == words || at[-1] == ' ') && strcspn(at, " ") == len && memcmp(at, word, len) == 0)
			return true;
	return false;
}

bool str_among(const char *word, const char *words)
{
	return word && str_among_n(word, strlen(word), words);
}

bool str_is_number(const char *text)
{
	return text && *text && !text[strspn(text, "0123456789")];
}

const char *str_or(const char *text, const char *fallback)
{
	return text ? text : fallback;
}

strs strs_split(scope *s, const char *text, const char *separators)
{
	strs list = { 0 };

	while (text && *(text += strspn(text, separators))) {
		size_t len = strcspn(text, separators);

		PUSH(s, list, str_part(s, text, len));
		text += len;
	}
	return list;
}

strs strs_fields(scope *s, const buf *b)
{
	strs list = { 0 };

	for (size_t at = 0; at < b->len; at += strlen(b->at + at) + 1)
		PUSH(s, list, b->at + at);
	return list;
}

const char *strs_join(scope *s, const strs *list, const char *between)
{
	buf b = { 0 };

	EACH(text, *list) {
		buf_str(s, &b, text == list->at ? "" : between);
		buf_str(s, &b, *text);
	}
	return buf_text(&b);
}

bool strs_has(const strs *list, const char *text)
{
	EACH(each, *list)
		if (str_eq(*each, text))
			return true;
	return false;
}

void strs_add_once(scope *s, strs *list, const char *text)
{
	if (!strs_has(list, text))
		PUSH(s, *list, text);
}

void strs_add_all(scope *s, strs *list, const char *const *texts)
{
	for (; texts && *texts; texts++)
		PUSH(s, *list, *texts);
}

static int by_bytes(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strs_sort(strs *list)
{
	if (list->len)
		qsort((void *)list->at, list->len, sizeof(*list->at), by_bytes);
}
