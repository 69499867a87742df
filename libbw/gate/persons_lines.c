#include "gate/persons_lines.h"

#include "base/file.h"
#include "base/hash.h"

#include <ctype.h>
#include <stdlib.h>

enum { LARGEST_LINE_NOTE = 32 << 20 };

static int by_value(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

line_set lines_of(scope *s, const buf *text)
{
	line_set lines = { 0 };

	for (size_t at = 0, end; at < text->len; at = end + 1) {
		const char *newline = memchr(text->at + at, '\n', text->len - at);
		size_t last = end = newline ? (size_t)(newline - text->at) : text->len;

		while (at < last && isspace((unsigned char)text->at[at]))
			at++;
		while (at < last && isspace((unsigned char)text->at[last - 1]))
			last--;
		if (at < last)
			PUSH(s, lines, hash_quick(0, text->at + at, last - at));
	}
	if (lines.len)
		qsort(lines.at, lines.len, sizeof(*lines.at), by_value);
	return lines;
}

line_set lines_filter(scope *s, line_set lines, line_set others, bool has)
{
	line_set kept = { 0 };

	EACH(line, lines)
		if (has == (others.len && bsearch(line, others.at, others.len, sizeof(*line), by_value)))
			PUSH(s, kept, *line);
	return kept;
}

const char *persons_lines_path(const struct gate *g, const struct worktree *worktree, const char *path)
{
	return str_fmt(g->s, "%s/sessions/%s.lines", worktree->repo->state_dir,
	               hash_name(g->s, LIST(g->who.host, str_or(g->who.session, ""), path)));
}

bool persons_lines_read(line_set *out, scope *s, const char *note)
{
	buf bytes;
	bool there = file_read(&bytes, s, note, LARGEST_LINE_NOTE) == 0;

	*out = (line_set){ (void *)bytes.at, bytes.len / sizeof(uint64_t) };
	return there;
}
