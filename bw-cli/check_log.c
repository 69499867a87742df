#include "check_log.h"

#include "base/file.h"
#include "base/mask.h"
#include "base/platform.h"
#include "base/text.h"
#include "output.h"

#include <ctype.h>
#include <unistd.h>

enum { START_KEPT = 1 << 20, END_KEPT = 2 << 20, TAIL_BYTES = 4096, BLOCK = 64 << 10 };

FILE *check_log_open(const char *path)
{
	int fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);

	return fd < 0 || unlink(path) < 0 ? NULL : fdopen(fd, "a+");
}

static off_t size_of(FILE *output)
{
	struct stat st;

	return fstat(fileno(output), &st) ? 0 : st.st_size;
}

void check_log_trim(FILE *output)
{
	off_t middle = (size_of(output) - START_KEPT - END_KEPT) / BLOCK * BLOCK;

	if (middle > 0)
		platform_punch_hole(fileno(output), START_KEPT, middle);
}

static buf read_part(FILE *output, off_t from, size_t len)
{
	buf text = { 0 };

	buf_str(command_scope, &text, "");
	file_read_at(&text, command_scope, &(file){ fileno(output), "the output" }, from, len);
	return text;
}

/* It starts with a whole line if there is one, since the mask would not know half a secret. */
static buf read_end(FILE *output, off_t size, off_t most)
{
	buf text = read_part(output, size > most ? size - most : 0, (size_t)most);
	const char *end = size > most ? memchr(text.at, '\n', text.len) : NULL;
	size_t cut = end ? (size_t)(end + 1 - text.at) : 0;

	if (cut && cut < text.len)
		memmove(text.at, end + 1, text.len -= cut);
	return text;
}

/* Drop colour codes, and what a carriage return or a backspace overwrote. Returns the new length. */
static size_t drop_terminal_codes(char *text, size_t len)
{
	size_t kept = 0, line = 0;
	bool overwrite = false;

	for (size_t i = 0; i < len; i++) {
		if (text[i] == '\033' && i + 1 < len && text[i + 1] == '[') {
			for (i += 2; i < len && text[i] >= ' ' && text[i] < '@';)
				i++;
			continue;
		}
		if (text[i] == '\b') {
			while (kept > line && (text[--kept] & 0xc0) == 0x80)
				continue;
			continue;
		}
		if (overwrite && text[i] != '\n' && text[i] != '\r')
			kept = line;
		overwrite = text[i] == '\r';
		if (!overwrite)
			text[kept++] = text[i];
		if (text[i] == '\n')
			line = kept;
	}
	return kept;
}

/* Line by line, so that a stray quote hides no more than its own. A colour code could split a secret. */
static buf mask_lines(buf text)
{
	scope *s = command_scope, *scratch = scope_within(s);
	const char *end = text.at + drop_terminal_codes(text.at, text.len);
	uint64_t mark = scope_mark(scratch);
	buf masked = { 0 };

	buf_str(s, &masked, "");
	for (const char *at = text.at, *stop; at < end; at = stop + 1) {
		stop = at + mask_line_length(at);
		stop = stop < end ? stop : end;
		if (stop > at)
			buf_str(s, &masked, mask_output(scratch, str_part(scratch, at, (size_t)(stop - at))));
		buf_add(s, &masked, stop, stop < end);
		scope_rewind(scratch, mark);
	}
	return masked;
}

const char *check_log_tail(FILE *output, int lines)
{
	buf text = mask_lines(read_end(output, size_of(output), TAIL_BYTES));

	while (text.len && isspace((unsigned char)text.at[text.len - 1]))
		text.len--;
	size_t start = text.len;

	while (start && (text.at[start - 1] != '\n' || --lines > 0))
		start--;
	return text_printable(command_scope, text.at + start, text.len - start, true);
}

static buf kept_output(FILE *output)
{
	off_t size = size_of(output);

	if (size <= START_KEPT + END_KEPT)
		return read_part(output, 0, (size_t)size);
	buf text = read_part(output, 0, START_KEPT), end = read_end(output, size, END_KEPT);
	size_t whole = text.len;

	while (whole && text.at[whole - 1] != '\n')
		whole--;
	text.len = whole ? whole : text.len;
	buf_fmt(command_scope, &text, "\n[bw left out %lld bytes here]\n\n",
	        (long long)size - (long long)(text.len + end.len));
	buf_add(command_scope, &text, end.at, end.len);
	return text;
}

void check_log_save(FILE *output, const char *path, bool masked)
{
	uint64_t mark = scope_mark(command_scope);
	buf text = masked ? mask_lines(kept_output(output)) : kept_output(output);

	if (file_replace(command_scope, path, text.at, text.len, 0) < 0)
		unlink(path);
	scope_rewind(command_scope, mark);
}
