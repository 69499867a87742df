#include "output.h"

#include "base/text.h"
#include "command.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80, NARROWEST_FOLD = 30 };

static const char *const colours[] = {
	[STRONG] = "1", [FAINT] = "2", [GOOD] = "32", [WARN] = "33", [BAD] = "31", [TYPED] = "36",
};

scope *command_scope;

buf read_rest(FILE *stream, size_t limit)
{
	buf text = { 0 };
	size_t got;

	do {
		size_t room = limit - text.len < BUFSIZ ? limit - text.len : BUFSIZ;

		buf_reserve(command_scope, &text, room);
		text.len += got = fread(text.at + text.len, 1, room, stream);
	} while (got);
	text.at[text.len] = '\0';
	return text;
}

const char *plural(long long count)
{
	return count == 1 ? "" : "s";
}

bool is_terminal(FILE *stream)
{
	return isatty(fileno(stream)) && !str_eq(getenv("TERM"), "dumb");
}

/* 0 if @stream is not a terminal. */
static int terminal_columns(FILE *stream)
{
	struct winsize size;

	if (ioctl(fileno(stream), TIOCGWINSZ, &size))
		return 0;
	return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

bool in_colour(void)
{
	static int known = -1;

	if (known < 0)
		known = is_terminal(stdout) && !*str_or(getenv("NO_COLOR"), "");
	return known;
}

static void write_styled(enum style style, const char *safe, size_t len)
{
	bool coloured = style != PLAIN && len && in_colour();

	if (coloured)
		printf("\033[%sm", colours[style]);
	fwrite(safe, 1, len, stdout);
	if (coloured)
		fputs("\033[0m", stdout);
}

static const char *printable(const char *text, bool keep_lines)
{
	return text_printable(command_scope, text, strlen(text), keep_lines);
}

static void write_text(enum style style, const char *text)
{
	const char *safe = printable(text, false);

	write_styled(style, safe, strlen(safe));
}

void put(enum style style, const char *format, ...)
{
	write_text(style, FORMATTED(format));
}

void say(enum style style, const char *format, ...)
{
	write_text(style, FORMATTED(format));
	end_line();
}

void end_line(void)
{
	putchar('\n');
}

/* How much of @line goes on one row. A `quoted command` stays whole, so that it can be copied. */
static size_t row_length(const char *line, size_t len, int room)
{
	size_t fold = 0;
	bool quoted = false;

	if (room < NARROWEST_FOLD || len <= (size_t)room)
		return len;
	for (size_t i = strspn(line, " "); i < len && (i <= (size_t)room || !fold); i++) {
		quoted ^= line[i] == '`';
		if (line[i] == ' ' && !quoted)
			fold = i;
	}
	return fold ? fold : len;
}

static void write_rows(enum style style, int indent, const char *text, int room)
{
	for (const char *line = printable(text, true); *line;) {
		size_t len = row_length(line, strcspn(line, "\n"), room);

		printf("%*s", len ? indent : 0, "");
		write_styled(style, line, len);
		end_line();
		line += len + (line[len] != '\0');
	}
}

void say_lines(enum style style, int indent, const char *text)
{
	write_rows(style, indent, text, terminal_columns(stdout) - indent);
}

void say_paragraphs(const char *text)
{
	int columns = terminal_columns(stdout);

	write_rows(PLAIN, 0, text, columns && columns < USUAL_COLUMNS ? columns : USUAL_COLUMNS);
}

void say_output(enum style style, int indent, const char *text)
{
	write_rows(style, indent, text, 0);
}

const char *style_mark(enum style style)
{
	return style == GOOD ? "✓" : style == BAD ? "✗" : style == WARN ? "!" : "·";
}

void put_mark(enum style style)
{
	put(style, "%s", style_mark(style));
	putchar(' ');
}

void note(const char *format, ...)
{
	fflush(stdout); /* Keeps the order when both streams go to one file. */
	fprintf(stderr, "bw: %s\n", printable(FORMATTED(format), true));
}

int complain(int code, const char *format, ...)
{
	note("%s", FORMATTED(format));
	return code;
}

int fail_with(bw_error *err)
{
	int code = bw_error_code(err) == BW_ENOREPO ? EXIT_USAGE : EXIT_NO;

	note("%s", bw_error_message(err));
	bw_error_free(err);
	return code;
}
