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
	const table_columns *columns; /* Of a row. */
	/* With no style, `at` is where a box could go; if that is 0, there is no such place. */
	struct mark mark;
	enum form form;
	enum part part;
	uint32_t line, last_line;
	uint32_t parent; /* One more than the index of the heading above it, or 0. */
	bool numbered;   /* It has no id of its own, so its position serves. */
	bool has_any : 1, has_marked : 1, has_named : 1; /* What stands below a heading. */
	bool kept : 1;
};
typedef VEC(struct task) tasks;

/** Of all that reads like a task. Each takes memory, however short it is. */
enum { MOST_FOUND = 250000 };

/** Set the first four members and zero the rest. Then hand it the document's blocks in order. */
struct listing {
	scope *s, *lasting; /* The second keeps the tasks. */
	const struct markdown *md;
	bool all_boxes;              /* Every box is a task, as OpenSpec counts them. */
	tasks found;                 /* All that reads like a task. */
	size_t open[HEADING_LEVELS]; /* For each level, one more than the index of its open heading. */
	buf pool;                    /* Where the texts of the next tasks go. */
};

/** The headings of this level and below end before @p line. */
void listing_close(struct listing *l, int level, size_t line);
/** A heading that names no part of the document. */
void listing_heading(struct listing *l, cmark_node *heading, enum part part);
void listing_block(struct listing *l, cmark_node *block, enum part part);
/** A copy that lasts. There may be so many that an allocation for each would double the memory. */
const char *listing_keep(struct listing *l, const char *text);
/** Whether we are below a heading that has an id. */
bool listing_in_task(const struct listing *l);

/* listing_filter.c */
tasks listing_choose(struct listing *l);

#endif
