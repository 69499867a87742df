#include "ui/pen.h"

#include "base/text.h"

#include <curses.h>
#include <stdlib.h>
#include <wchar.h>

enum { TAB_COLUMNS = 4, LABEL_COLUMNS = 10, JOINER = 0x200d, AS_EMOJI = 0xfe0f, REPLACEMENT = 0xfffd };

static attr_t looks[] = { [STRONG] = A_BOLD, [FAINT] = A_DIM, [TYPED] = A_NORMAL };

void pen_prepare(void)
{
	static const short colours[] = {
		[GOOD] = COLOR_GREEN, [WARN] = COLOR_YELLOW, [BAD] = COLOR_RED, [TYPED] = COLOR_CYAN
	};

	/* On the terminal's own background, so that a light theme reads as well as a dark one. */
	if (!in_colour() || start_color() == ERR || use_default_colors() == ERR)
		return;
	for (int style = GOOD; style <= TYPED; style++)
		if (init_pair(style, colours[style], -1) == OK)
			looks[style] = COLOR_PAIR(style);
}

static wchar_t *widen(const char *text, size_t len, bool keep_lines)
{
	const char *safe = text_printable(command_scope, text, len, keep_lines);
	size_t room = strlen(safe) + 1, kept = 0;
	wchar_t *wide = scope_alloc(command_scope, room * sizeof(*wide));

	mbstowcs(wide, safe, room);
	for (const wchar_t *at = wide; *at; at++)
		/* Terminals disagree on the width of what these two join, which would shift the row. */
		if (*at != JOINER && *at != AS_EMOJI)
			wide[kept++] = *at == L'\n' || *at == L'\t' || wcwidth(*at) >= 0 ? *at : REPLACEMENT;
	wide[kept] = L'\0';
	return wide;
}

static int width_of(wchar_t letter)
{
	return letter == L'\t' ? 1 : wcwidth(letter);
}

/* How many of the @len letters fit into @room columns. *@used is their width. */
static size_t letters_that_fit(int *used, const wchar_t *text, size_t len, int room)
{
	size_t count = 0;

	for (*used = 0; count < len && *used + width_of(text[count]) <= room; count++)
		*used += width_of(text[count]);
	return count;
}

int text_columns(const char *text)
{
	wchar_t *wide = widen(text, strlen(text), false);

	return wcswidth(wide, wcslen(wide));
}

bool pen_shows(const struct pen *pen)
{
	return pen->row >= pen->above && pen->row - pen->above < pen->area.height;
}

int pen_room(const struct pen *pen)
{
	return pen->area.width - pen->taken - pen->column;
}

static void write_letters(struct pen *pen, enum style style, const wchar_t *text, size_t len)
{
	int room = pen_room(pen), used;

	if (room <= 0 || !pen_shows(pen))
		return;
	bool cut = letters_that_fit(&used, text, len, room) < len;
	size_t count = letters_that_fit(&used, text, len, room - cut);

	attrset(looks[style] | (pen->strong && style != FAINT ? A_BOLD : A_NORMAL));
	move(pen->area.top + pen->row - pen->above, pen->area.left + pen->column);
	for (size_t i = 0; i < count; i++)
		addnwstr(text[i] == L'\t' ? L" " : text + i, 1);
	if (cut)
		addwstr(L"…");
	pen->column += cut ? room : used;
}

static void write_text(struct pen *pen, enum style style, const char *text)
{
	wchar_t *wide = widen(text, strlen(text), false);

	write_letters(pen, style, wide, wcslen(wide));
}

void pen_put(struct pen *pen, enum style style, const char *format, ...)
{
	write_text(pen, style, FORMATTED(format));
}

void pen_say(struct pen *pen, enum style style, const char *format, ...)
{
	write_text(pen, style, FORMATTED(format));
	pen_end(pen);
}

void pen_end(struct pen *pen)
{
	pen->row++;
	pen->column = pen->taken = 0;
}

void pen_right(struct pen *pen, int spare, enum style style, const char *format, ...)
{
	const char *text = FORMATTED(format);
	int width = text_columns(text);
	struct pen there = *pen;

	if (pen_room(pen) - width < spare)
		return;
	there.column = pen->area.width - pen->taken - width;
	write_text(&there, style, text);
	pen->taken += width;
}

void pen_mark(struct pen *pen, enum style style)
{
	pen_put(pen, style, "%s ", style_mark(style));
}

void pen_fill(struct pen *pen, enum style style, const char *glyph)
{
	wchar_t *wide = widen(glyph, strlen(glyph), false);

	for (int left = pen_room(pen); left > 0; left--)
		write_letters(pen, style, wide, 1);
}

/* How much of a line of @len letters goes on one row. It is at least one letter, so folding ends. */
static size_t row_length(const wchar_t *line, size_t len, int room)
{
	int used;
	size_t most = letters_that_fit(&used, line, len, room), fold = most;

	while (most < len && fold && line[fold] != L' ')
		fold--;
	return fold ? fold : most ? most : len > 0;
}

void pen_fold(struct pen *pen, enum style style, const char *text)
{
	wchar_t *wide = widen(text, strlen(text), true);
	const wchar_t *at = wide, *end = wide + wcscspn(wide, L"\n");
	int indent = pen->column;

	do {
		if (at > end)
			end = at + wcscspn(at, L"\n");
		pen->column = indent;
		size_t len = row_length(at, (size_t)(end - at), pen_room(pen));

		write_letters(pen, style, at, len);
		pen_end(pen);
		at += len + (at[len] == L' ' || at[len] == L'\n');
	} while (*at);
}

void pen_field(struct pen *pen, const char *label, enum style style, const char *text)
{
	if (!*text)
		return;
	int indent = text_columns(label) < LABEL_COLUMNS ? LABEL_COLUMNS : text_columns(label) + 1;

	write_text(pen, FAINT, label);
	pen->column = indent;
	pen_fold(pen, style, text);
}

void pen_heading(struct pen *pen, const char *title)
{
	pen_end(pen);
	pen_say(pen, STRONG, "%s", title);
}

void pen_code(struct pen *pen, enum style style, const char *text, size_t len)
{
	/* A minified file is one long line, of which only this much can be in sight. */
	uint64_t mark = scope_mark(command_scope);
	size_t enough = (size_t)(pen->shift + pen->area.width + 1) * 4, count = 0, first = 0;
	wchar_t *wide = widen(text, len < enough ? len : enough, true);
	wchar_t *spaced = scope_alloc(command_scope, (wcslen(wide) * TAB_COLUMNS + 1) * sizeof(*spaced));
	int column = 0;

	for (const wchar_t *at = wide; *at; at++) {
		do {
			spaced[count++] = *at;
			first = column < pen->shift ? count : first;
			column += width_of(*at);
		} while (*at == L'\t' && column % TAB_COLUMNS);
	}
	write_letters(pen, style, spaced + first, count - first);
	scope_rewind(command_scope, mark);
}
