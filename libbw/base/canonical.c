#include "base/canonical.h"

#include "base/hash.h"
#include "base/text.h"

#include <stdlib.h>

enum { DEEPEST = 64 };

struct reader {
	scope *s;
	const char *at, *end;
};

struct member {
	VEC(uint16_t) key; /* As JavaScript holds it. */
	int64_t index;     /* The array index that the key spells, or -1. */
	buf text;
};

static bool take(struct reader *r, char c)
{
	bool found = r->at < r->end && *r->at == c;

	r->at += found;
	return found;
}

static bool copy_string(struct reader *r, buf *out)
{
	const char *start = r->at;

	if (!take(r, '"'))
		return false;
	while (r->at < r->end && *r->at != '"')
		r->at += *r->at == '\\' && r->at + 1 < r->end ? 2 : 1;
	if (!take(r, '"'))
		return false;
	size_t from = out->len;

	buf_add(r->s, out, start, (size_t)(r->at - start));
	/* jansson writes \u001B where JavaScript writes \u001b. */
	for (char *c = out->at + from; (c = strchr(c, '\\')) && c[1]; c += 2)
		if (c[1] == 'u' && text_hex4(c + 2) >= 0)
			for (int i = 2; i < 6; i++)
				c[i] |= 0x20;
	return true;
}

static size_t next_code(uint32_t *code, const char *text, size_t len)
{
	static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";

	if (*text != '\\') {
		size_t size = utf8_decode(code, text, len);

		return size ? size : 1;
	}
	if (text[1] == 'u' && text_hex4(text + 2) >= 0) {
		*code = (uint32_t)text_hex4(text + 2);
		return 6;
	}
	const char *letter = strchr(letters, text[1]);

	*code = (unsigned char)(letter ? meanings[letter - letters] : text[1]);
	return 2;
}

static void decode_key(scope *s, struct member *m)
{
	const char *text = m->text.at + 1;
	size_t len = m->text.len - 2;

	for (size_t at = 0; at < len;) {
		uint32_t code;

		at += next_code(&code, text + at, len - at);
		if (code > 0xffff)
			PUSH(s, m->key, (uint16_t)(0xd7c0 + (code >> 10)));
		PUSH(s, m->key, (uint16_t)(code > 0xffff ? 0xdc00 | (code & 0x3ff) : code));
	}
	bool digits = len && len <= 10 && strspn(text, "0123456789") == len && (len == 1 || *text != '0');

	m->index = digits ? strtoll(text, NULL, 10) : -1;
	if (m->index >= (int64_t)UINT32_MAX)
		m->index = -1;
}

static int by_key(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	if (a->index >= 0 || b->index >= 0)
		return ((uint64_t)a->index > (uint64_t)b->index) - ((uint64_t)a->index < (uint64_t)b->index);
	for (size_t i = 0; i < a->key.len && i < b->key.len; i++)
		if (a->key.at[i] != b->key.at[i])
			return a->key.at[i] - b->key.at[i];
	return (a->key.len > b->key.len) - (a->key.len < b->key.len);
}

static bool copy_value(struct reader *r, buf *out, int depth, const char *without);

static bool copy_object(struct reader *r, buf *out, int depth, const char *without)
{
	VEC(struct member) members = { 0 };

	for (bool first = true; !take(r, '}'); first = false) {
		struct member m = { 0 };

		if ((!first && !take(r, ',')) || !copy_string(r, &m.text) || !take(r, ':'))
			return false;
		bool wanted =
		        !without || m.text.len != strlen(without) + 2 || !str_starts(m.text.at + 1, without);

		decode_key(r->s, &m);
		buf_char(r->s, &m.text, ':');
		if (!copy_value(r, &m.text, depth + 1, NULL))
			return false;
		if (wanted)
			PUSH(r->s, members, m);
	}
	if (members.len)
		qsort(members.at, members.len, sizeof(*members.at), by_key);
	buf_char(r->s, out, '{');
	EACH(m, members) {
		buf_str(r->s, out, m == members.at ? "" : ",");
		buf_add(r->s, out, m->text.at, m->text.len);
	}
	buf_char(r->s, out, '}');
	return true;
}

static bool copy_array(struct reader *r, buf *out, int depth)
{
	buf_char(r->s, out, '[');
	for (bool first = true; !take(r, ']'); first = false) {
		buf_str(r->s, out, first ? "" : ",");
		if ((!first && !take(r, ',')) || !copy_value(r, out, depth + 1, NULL))
			return false;
	}
	buf_char(r->s, out, ']');
	return true;
}

static bool copy_value(struct reader *r, buf *out, int depth, const char *without)
{
	const char *start = r->at;

	if (depth > DEEPEST || r->at == r->end)
		return false;
	if (*r->at == '"')
		return copy_string(r, out);
	if (take(r, '{'))
		return copy_object(r, out, depth, without);
	if (take(r, '['))
		return copy_array(r, out, depth);
	while (r->at < r->end && *r->at && strchr("0123456789+-.Eaeflnrstu", *r->at))
		r->at++;
	buf_add(r->s, out, start, (size_t)(r->at - start));
	return r->at > start;
}

const char *canonical_text(scope *s, const char *json, size_t len, const char *without)
{
	struct reader r = { s, json, json + len };
	buf out = { 0 };

	if (memchr(json, '\0', len))
		return NULL;
	buf_reserve(s, &out, len);
	uint64_t mark = scope_mark(s);
	bool whole = copy_value(&r, &out, 0, without) && r.at == r.end;

	scope_rewind(s, mark);
	return whole ? out.at : NULL;
}

const char *canonical(scope *s, const json_t *value)
{
	const char *compact = js_dump(s, value);

	/* Only a value nested past DEEPEST has no canonical form; its compact one is just as stable. */
	return str_or(canonical_text(s, compact, strlen(compact), NULL), compact);
}

const char *canonical_digest(scope *s, const json_t *value)
{
	return hash_text(s, canonical(s, value));
}
