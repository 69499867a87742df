/*
 * Writing for people and programs. Everything printed here goes through text_printable(), so callers
 * pass any text as it is. That includes the format: end a line with say(), never with "\n".
 */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/str.h"

#include <bw/bw.h>
#include <stdio.h>

/*
 * The same as call->s, for views and other code that has no call. A command that runs for long rewinds it
 * after each round.
 */
extern scope *command_scope;

/* In a function with `...`, the text that its @format and arguments make. */
#define FORMATTED(format)                                                                                    \
	({                                                                                                   \
		buf text_ = { 0 };                                                                           \
		va_list args_;                                                                               \
		va_start(args_, format);                                                                     \
		buf_vfmt(command_scope, &text_, format, args_);                                              \
		va_end(args_);                                                                               \
		text_.at;                                                                                    \
	})

enum style { PLAIN, STRONG, FAINT, GOOD, WARN, BAD, TYPED };

/* Part of a line on stdout, and a line or the rest of one. */
PRINTF(2) void put(enum style style, const char *format, ...);
PRINTF(2) void say(enum style style, const char *format, ...);
void end_line(void);

/* Text of several lines, each indented; on a terminal, long ones are folded between words. */
void say_lines(enum style style, int indent, const char *text);

/* The same for paragraphs of help, which are always folded, at 80 columns or fewer. */
void say_paragraphs(const char *text);

/* The same for a program's output, which is never folded. */
void say_output(enum style style, int indent, const char *text);

/* A mark that needs no colour to be read, and a space: ✓ for GOOD, ✗ for BAD, ! for WARN, else a dot. */
void put_mark(enum style style);
const char *style_mark(enum style style);

/* `bw: MESSAGE` on stderr; the message may have several lines. complain() returns @code. */
PRINTF(1) void note(const char *format, ...);
PRINTF(2) int complain(int code, const char *format, ...);

/* Report and release a library error. Returns the exit code that fits it. */
int fail_with(bw_error *err);

/* Whether @stream is a terminal that can redraw a line. */
bool is_terminal(FILE *stream);

/* Whether stdout is a terminal on which the person wants colour. */
bool in_colour(void);

/* The rest of @stream, up to @limit bytes. */
buf read_rest(FILE *stream, size_t limit);

/* "" for one and "s" otherwise. */
const char *plural(long long count);

#endif
