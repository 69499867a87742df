#include "ledger/lines.h"

enum { CHUNK = 1 << 17, LONGEST_LINE = 16 << 20 };

static int hand_over(scope *s, const struct text_line *line, line_fn *each, void *arg)
{
	uint64_t mark = scope_mark(s);
	int code = each(s, line, arg);

	scope_rewind(s, mark);
	return code;
}

int lines_forward(scope *s, const file *f, int64_t from, int64_t to, line_fn *each, void *arg)
{
	buf held = { 0 };
	int code = 0;

	/* `held` starts at byte `from`. It starts small, since most callers want only a line or a few. */
	for (int64_t chunk = 1 << 13; !code && from < to; chunk = CHUNK) {
		int64_t next = from + (int64_t)held.len;
		size_t had = held.len, used = 0;

		TRY(file_read_at(&held, s, f, next, (size_t)(to - next < chunk ? to - next : chunk)));
		bool last = held.len == had || from + (int64_t)held.len == to;

		while (!code && used < held.len) {
			const char *start = held.at + used, *stop = memchr(start, '\n', held.len - used);
			size_t len = stop ? (size_t)(stop - start) : held.len - used;

			if (!stop && !last && len < LONGEST_LINE)
				break;
			struct text_line line = { start, len, from + (int64_t)used, .torn = !stop };

			used += len + !line.torn;
			line.end = from + (int64_t)used;
			code = hand_over(s, &line, each, arg);
		}
		memmove(held.at, held.at + used, held.len - used);
		held.len -= used;
		from = last ? to : from + (int64_t)used;
	}
	scope_release(s, held.at);
	return code;
}

/* One search for the start that they share serves any number of them. */
bool text_holds_any(const char *text, size_t len, const strs *needles)
{
	if (!needles || !needles->len)
		return !needles;
	const char *first = needles->at[0], *end = text + len;
	size_t shared = strlen(first);

	EACH(needle, *needles)
		while (strncmp(first, *needle, shared) != 0)
			shared--;
	for (const char *at = text; at < end && (at = memmem(at, (size_t)(end - at), first, shared)); at++)
		EACH(needle, *needles)
			if (strlen(*needle) <= (size_t)(end - at) &&
			    memcmp(at, *needle, strlen(*needle)) == 0)
				return true;
	return false;
}

int lines_backward_in(scope *s, const char *text, size_t len, int64_t at, const strs *needles, line_fn *each,
                      void *arg)
{
	int code = 0;

	if (!len || !text_holds_any(text, len, needles))
		return 0;
	for (size_t end = len, start; !code && end; end = start) {
		for (start = end - 1; start && text[start - 1] != '\n';)
			start--;

		bool torn = text[end - 1] != '\n';
		struct text_line line = { text + start, end - start - !torn, at + (int64_t)start,
			                  at + (int64_t)end, torn };

		if (text_holds_any(line.text, line.len, needles))
			code = hand_over(s, &line, each, arg);
	}
	return code;
}

int lines_backward(scope *s, const file *f, int64_t to, const strs *needles, line_fn *each, void *arg)
{
	buf held = { 0 };
	int code = 0;

	for (int64_t chunk = CHUNK; !code && to > 0;) {
		int64_t from = to > chunk ? to - chunk : 0;

		held.len = 0;
		TRY(file_read_at(&held, s, f, from, (size_t)(to - from)));

		/* The chunk's first line may start before it, so that line is left for the next. */
		const char *newline = from && held.len ? memchr(held.at, '\n', held.len - 1) : NULL;
		size_t skipped = newline ? (size_t)(newline + 1 - held.at) : 0;

		if (from && !newline && chunk < LONGEST_LINE) {
			chunk *= 2;
			continue;
		}
		to = from + (int64_t)skipped;
		code = lines_backward_in(s, held.at + skipped, held.len - skipped, to, needles, each, arg);
	}
	scope_release(s, held.at);
	return code;
}
