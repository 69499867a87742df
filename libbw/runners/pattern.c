#include "runners/pattern.h"

#include <strings.h>

#define DIGITS "0123456789"
#define BLANKS " \t"
/* Sums of such counts cannot overflow. */
#define MOST_DIGITS 9

static const struct {
	const char *label;
	enum count count;
} labels[] = {
	{ "passed", PASSED },
	{ "succeeded", PASSED },
	{ "xpassed", PASSED },
	{ "failed", FAILED },
	{ "failure", FAILED },
	{ "failures", FAILED },
	{ "error", FAILED },
	{ "errors", FAILED },
	{ "timed out", FAILED },
	{ "exec failed", FAILED },
	{ "unexpected successes", FAILED },
	{ "error occurred outside of examples", BROKEN_FILES },
	{ "errors occurred outside of examples", BROKEN_FILES },
	{ "skipped", SKIPPED },
	{ "ignored", SKIPPED },
	{ "pending", SKIPPED },
	{ "todo", SKIPPED },
	{ "incomplete", SKIPPED },
	{ "xfailed", SKIPPED },
	{ "expected fail", SKIPPED },
	{ "expected failures", SKIPPED },
	{ "deselected", DESELECTED },
	{ "filtered out", DESELECTED },
	{ "total", TOTAL },
	{ "warning", IGNORED },
	{ "warnings", IGNORED },
	{ "measured", IGNORED },
	{ "assertions", IGNORED },
	{ "duration", IGNORED },
};

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static const char *read_number(int64_t *out, const char *text)
{
	size_t len = strspn(text, DIGITS);

	if (!len || len > MOST_DIGITS)
		return NULL;
	for (*out = 0; len--; text++)
		*out = *out * 10 + (*text - '0');
	return text;
}

/* One `2 passed`, `Passed: 2` or `skipped=2`. False if it counts nothing that we know. */
static bool read_item(struct captures *out, const char *text, const char *end)
{
	const char *label = text, *label_end = text;
	int64_t number = 0;

	if (is_digit(*text)) {
		if (!(label = read_number(&number, text)) || label >= end)
			return false;
		label_end = ++label;
	}
	while (label_end < end && !strchr(":=(.", *label_end))
		label_end++;
	if (label == text && !read_number(&number, label_end + strspn(label_end, ":= ")))
		return false;
	while (label_end > label && is_blank(label_end[-1]))
		label_end--;
	size_t len = (size_t)(label_end - label);

	EACH_ROW(row, labels) {
		if (strlen(row->label) == len && strncasecmp(row->label, label, len) == 0) {
			out->counts[row->count] += number;
			return true;
		}
	}
	return false;
}

static bool read_list(struct captures *out, const char *text, const char *end)
{
	bool any = false;

	while (text < end) {
		const char *stop = text += strspn(text, BLANKS);

		for (bool aside = false; stop < end && (aside || !strchr(",;|", *stop)); stop++)
			aside = *stop == '(' || (aside && *stop != ')');
		bool known = read_item(out, text, stop);

		any |= known;
		out->unknown_count |= !known;
		text = stop + 1;
	}
	return any;
}

static bool at_wildcard(const char *pattern)
{
	return *pattern == '*' || (pattern[0] == '%' && pattern[1] == 'l');
}

static const char *past_marks(const char *pattern)
{
	while (pattern[0] == '%' && strchr("{}[]?", pattern[1]))
		pattern += 2;
	return pattern;
}

/* The text after `%code`, or NULL. @p rest is the pattern after it. */
static const char *match_code(struct captures *out, char code, const char *rest, const char *text)
{
	size_t len;

	switch (code) {
	case '{':
		return out->name.start = out->name.end = text;
	case '}':
		return out->name.end = text;
	case '[':
		return out->file.start = out->file.end = text;
	case ']':
		return out->file.end = text;
	case '?':
		return text;
	case '*':
	case '%':
		return *text == code ? text + 1 : NULL;
	case 'w':
		len = strcspn(text, (char[]){ ' ', '\t', *past_marks(rest), 0 });
		return len ? text + len : NULL;
	case 'i':
		if (!is_digit(*text))
			return NULL;
		while (is_digit(*text) || (*text == '.' && is_digit(text[1])))
			text++;
		return text;
	default:
		return read_number(&out->counts[strchr(COUNT_LETTERS, code) - COUNT_LETTERS], text);
	}
}

/* Matches up to the pattern's next wildcard, or both to their ends, and then moves *pattern there. */
static const char *match_piece(struct captures *out, const char **pattern, const char *text)
{
	const char *at = *pattern;

	while (text && *at && !at_wildcard(at)) {
		if (at[0] == '%' && at[1] == '?' && !*text) {
			at += strlen(at);
		} else if (*at == '%') {
			text = match_code(out, at[1], at + 2, text);
			at += 2;
		} else if (*at == ' ') {
			size_t least = strspn(at, " "), found = is_blank(*text) ? strspn(text, BLANKS) : 0;

			text = found >= least ? text + found : NULL;
			at += least;
		} else {
			text = *text == *at++ ? text + 1 : NULL;
		}
	}
	if (!text || (!*at && *text))
		return NULL;
	*pattern = at;
	return text;
}

/* To start again inside a run of blanks or digits would read that run once for each of its bytes. */
static const char *next_start(const char *text)
{
	if (is_blank(*text))
		return text + strspn(text, BLANKS);
	return is_digit(*text) ? text + strspn(text, DIGITS ".") : text + 1;
}

bool pattern_matches(struct captures *out, const char *pattern, const char *text, size_t indent)
{
	size_t spaces = 0;

	while (pattern[spaces] == ' ')
		spaces++;
	if (*pattern != '~' && spaces != indent)
		return false;
	pattern += *pattern == '~' ? 1 : spaces;
	if (*pattern != *text && *pattern != '%' && *pattern != '*')
		return false;
	*out = (struct captures){ 0 };
	text = match_piece(out, &pattern, text);
	while (text && *pattern) {
		bool list = *pattern == '%';
		const char *start = text, *end = text;

		pattern += list ? 2 : 1;
		char next = *past_marks(pattern);

		while (!(text = match_piece(out, &pattern, end)) && *end) {
			end = next_start(end);
			if (next != '%')
				end += strcspn(end, next == ' ' ? BLANKS : (char[]){ next, 0 });
		}
		if (text && list && !read_list(out, start, end))
			return false;
	}
	return text;
}

bool pattern_may_start(const char *pattern, char first)
{
	pattern = past_marks(pattern + strspn(pattern, "~ "));
	if (*pattern == '%' && strchr(COUNT_LETTERS, pattern[1]))
		return is_digit(first);
	return *pattern == first || *pattern == '%' || *pattern == '*';
}

static void add_byte(struct byte_set *set, char byte)
{
	set->bits[(unsigned char)byte >> 6 & 1] |= UINT64_C(1) << (byte & 63);
}

struct byte_set pattern_needs(const char *pattern)
{
	struct byte_set set = { 0 };

	for (; *pattern && !str_starts(pattern, "%?"); pattern += *pattern == '%' ? 2 : 1)
		if (!strchr("%*~ ", *pattern))
			add_byte(&set, *pattern);
	return set;
}

struct byte_set bytes_in(const char *text)
{
	struct byte_set set = { 0 };

	while (*text)
		add_byte(&set, *text++);
	return set;
}
