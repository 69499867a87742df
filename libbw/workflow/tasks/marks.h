/* How a line says that a task stands: by a box, a sign or a word, in English or Spanish. Pure. */
#ifndef BW_WORKFLOW_MARKS_H
#define BW_WORKFLOW_MARKS_H

#include "workflow/tasks/markdown.h"

enum task_status { UNMARKED, OPEN, DONE, DROPPED };

struct mark {
	enum task_status status;
	enum { NO_MARK, BOX, SIGN, ENGLISH, SPANISH } style;
	struct span at;    /* What an edit replaces. */
	struct span whole; /* With its brackets or its label. */
};

typedef VEC(struct span) spans;

/** The pieces between `|`; in prose also between dashes and middle dots, but not inside code. */
spans fields_of(scope *s, const char *text, struct span line, bool prose);
/** The box, or the status in square brackets, that @p line starts with. */
struct mark mark_leading(const char *text, struct span line);
/** The status that a field starts with. @p known says that the field can hold nothing else. */
struct mark mark_in(const char *text, struct span field, bool known);
/** The status after a label such as "Status:". */
struct mark mark_labelled(const char *text, struct span line);
/** The status that stands anywhere beside a task's words. */
struct mark mark_beside(scope *s, const char *text, struct span line);
/** @p text without @p mark, and without fields such as `route: inline`, which change as work goes on. */
const char *without_marks(scope *s, const char *text, const struct mark *mark);
/** What is wrong with a status in words that we do not know, or NULL. */
const char *mark_doubt(scope *s, const char *text, const struct mark *mark);
const char *mark_text(const struct mark *mark, enum task_status status);

#endif
