/* What a task document says, and where in its bytes. Pure. */
#ifndef BW_WORKFLOW_OUTLINE_H
#define BW_WORKFLOW_OUTLINE_H

#include "workflow/tasks/listing.h"

struct section {
	bool found;
	size_t heading;        /* Its heading's last line. */
	size_t end;            /* The line after its last. */
	const char *text;      /* Its first paragraph or item. */
	struct span paragraph; /* The bytes of its first block, if that is a paragraph. */
	strs lines;            /* Its paragraphs and items, other than paths. */
	VEC(struct stated_path) paths;
};

/** One of the paths in a list item that holds nothing else. */
struct stated_path {
	const char *path;
	size_t line, last_line;
	bool doubtful; /* It could as well be a command or a name, unless there is such a file. */
};

struct outline {
	scope *memory; /* Holds all the rest. */
	struct markdown md;
	const char *title;
	struct section sections[PARTS];
	tasks tasks;   /* Dropped ones too. */
	bool too_many; /* Then `tasks` is not complete. */
	strs warnings; /* Of what was probably misspelt, each from "line N" on. */
};

/**
 * Whatever @p out held before is released.
 * @param all_boxes Every box is a task, as OpenSpec counts them.
 */
void outline_read(struct outline *out, scope *s, const char *text, size_t len, bool all_boxes);

#endif
