/* What a task document says, and where in its bytes. Pure. */
#ifndef BW_WORKFLOW_OUTLINE_H
#define BW_WORKFLOW_OUTLINE_H

#include "workflow/tasks/listing.h"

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
	strs barred; /* The paths that it rules out. */
};

/** @param all_boxes Every box is a task, as OpenSpec counts them. */
void outline_read(struct outline *out, scope *s, const char *text, size_t len, bool all_boxes);

#endif
