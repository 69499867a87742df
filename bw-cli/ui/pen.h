/*
 * Writing into one rectangle of the screen. Any text may be passed as it is: it is made printable, measured
 * in columns and cut to fit. Rows outside the rectangle are counted, which is how a page learns its length.
 */
#ifndef CLI_UI_PEN_H
#define CLI_UI_PEN_H

#include "output.h"

struct area {
	int top, left, height, width;
};

/* Set `area`, and optionally the next three. */
struct pen {
	struct area area;
	int above;   /* Rows that are scrolled out of sight. */
	int shift;   /* Columns that pen_code() leaves out. */
	bool strong; /* Adds bold to every style. */
	int row, column;
	int taken; /* Columns that pen_right() has used in this row. */
};

/* Set up the styles, once curses has started. */
void pen_prepare(void);

/* Part of a row; the rest of a row; and the end of one. */
PRINTF(3) void pen_put(struct pen *pen, enum style style, const char *format, ...);
PRINTF(3) void pen_say(struct pen *pen, enum style style, const char *format, ...);
void pen_end(struct pen *pen);

/* Fill the row from the right. It comes before pen_put(), and is left out unless @spare columns remain. */
PRINTF(4) void pen_right(struct pen *pen, int spare, enum style style, const char *format, ...);

/* The mark of @style, and a space. */
void pen_mark(struct pen *pen, enum style style);

/* @glyph, to the end of the row's free part. */
void pen_fill(struct pen *pen, enum style style, const char *glyph);

/* Text of several lines, folded between words and lined up under its start. Ends the row. */
void pen_fold(struct pen *pen, enum style style, const char *text);

/* A label and its folded text. Nothing, if the text is empty. */
void pen_field(struct pen *pen, const char *label, enum style style, const char *text);

/* A blank row and a title. */
void pen_heading(struct pen *pen, const char *title);

/* Part of a row of source code, with its tabs expanded. */
void pen_code(struct pen *pen, enum style style, const char *text, size_t len);

/* Whether the present row is in sight, and how many columns are free in it. */
bool pen_shows(const struct pen *pen);
int pen_room(const struct pen *pen);

int text_columns(const char *text);

#endif
