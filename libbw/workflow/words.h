/* The words that people use in task documents, in English and Spanish. Pure. */
#ifndef BW_WORKFLOW_WORDS_H
#define BW_WORKFLOW_WORDS_H

#include "workflow/markdown.h"

enum part {
	PART_OTHER,
	PART_OBJECTIVE,
	PART_SCOPE,
	PART_TASKS,
	PART_EVIDENCE,
	PART_PROGRESS,
	PART_NEXT,
	PART_CHANGES,
	PART_ASIDE, /* Its boxes are never tasks. */
	PARTS
};

enum standing { UNMARKED, OPEN, DONE, DROPPED };

/** A box's character or a word that says how a task stands. */
struct mark {
	enum standing standing;
	enum { NO_MARK, BOX, ENGLISH, SPANISH } style;
	struct span at;
};

/** @param exactly The heading may hold nothing more, as for a title. */
enum part part_named(scope *s, const char *heading, bool exactly);
/** Whether a table's column with this heading holds the status. */
bool names_status(scope *s, const char *heading);
/** The status that a field of a line starts with. @p known says that the field can hold nothing else. */
struct mark mark_in(const char *text, struct span field, bool known);
/** The same after a label such as "Status:", anywhere in @p line. */
struct mark mark_labelled(const char *text, struct span line);
/** The box that @p text starts with; its span is not set. */
struct mark mark_of_box(const char *text);
const char *mark_text(const struct mark *mark, enum standing standing);
/** The id that *@p text starts with, or NULL. *@p text moves past it and its separator. */
const char *id_take(scope *s, const char **text);
/** Whether a line of a scope section says what is left out. */
bool excludes(scope *s, const char *text);

#endif
