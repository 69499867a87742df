/* Which list items, rows, lines and headings of a document are its tasks. Pure. */
#ifndef BW_WORKFLOW_LISTING_H
#define BW_WORKFLOW_LISTING_H

#include "workflow/tasks/marks.h"
#include "workflow/tasks/vocabulary.h"

enum { HEADING_LEVELS = 7 };

enum form { FORM_ITEM, FORM_LINE, FORM_ROW, FORM_HEADING };

typedef VEC(enum column) table_columns;

struct task {
	const char *id, *text;
	bool numbered; /* It has no id of its own, so its position serves. */
	/* With no style, `at` is where a box could go; if that is 0, there is no such place. */
	struct mark mark;
	enum form form;
	table_columns columns; /* Of a row. */
	enum part part;
	size_t line, last_line;
};
typedef VEC(struct task) tasks;

/** Set the first three members and zero the rest. Then hand it the document's blocks in order. */
struct listing {
	scope *s;
	const struct markdown *md;
	bool all_boxes; /* Every box is a task, as OpenSpec counts them. */
	VEC(struct possible_task) found;
	size_t open[HEADING_LEVELS]; /* For each level, one more than the index of its open heading. */
};

/** The headings of this level and below end before @p line. */
void listing_close(struct listing *l, int level, size_t line);
/** A heading that names no part of the document. */
void listing_heading(struct listing *l, cmark_node *heading, enum part part);
void listing_block(struct listing *l, cmark_node *block, enum part part);
/** Whether we are below a heading that has an id. */
bool listing_in_task(const struct listing *l);

/* listing_filter.c */

/** Something that reads like a task. */
struct possible_task {
	struct task task;
	size_t parent;                       /* One more than the index of the heading above it, or 0. */
	bool has_any, has_marked, has_named; /* What stands below a heading. */
};

tasks listing_choose(struct listing *l);

#endif
