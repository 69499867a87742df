/* What a task document says, and where in its bytes. Pure. */
#ifndef BW_WORKFLOW_OUTLINE_H
#define BW_WORKFLOW_OUTLINE_H

#include "workflow/words.h"

enum form { FORM_ITEM, FORM_ROW, FORM_HEADING };

struct task {
	const char *id, *text;
	bool numbered; /* It has no id of its own, so its position serves. */
	/* With no style, `at` is where a box could go; if that is empty, there is no such place. */
	struct mark mark;
	enum form form;
	enum part part;
	size_t line, last_line;
};
typedef VEC(struct task) tasks;

struct section {
	bool found;
	size_t heading; /* Its heading's last line. */
	size_t end;     /* The line after its last. */
	const char *text;
};

struct outline {
	struct markdown md;
	const char *title;
	struct section sections[PARTS];
	tasks tasks; /* Dropped ones too. */
	strs scope;
	strs columns; /* Of the last table of tasks: "id", "text", "status" or "". */
};

/** @param all_boxes Every box is a task, as OpenSpec counts them. */
void outline_read(struct outline *out, scope *s, const char *text, size_t len, bool all_boxes);

#endif
