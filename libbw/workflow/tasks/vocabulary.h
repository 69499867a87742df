/* The headings, labels and ids that people use in task documents, in English and Spanish. Pure. */
#ifndef BW_WORKFLOW_VOCABULARY_H
#define BW_WORKFLOW_VOCABULARY_H

#include "base/str.h"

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

enum column { COLUMN_OTHER, COLUMN_ID, COLUMN_TEXT, COLUMN_STATUS };

/** The length of the longest of the `|`-separated @p words that @p text starts with, as a whole word. */
size_t leading_word(const char *text, const char *words);
/** @param exactly The heading may hold nothing more, as for a title. */
enum part part_named(scope *s, const char *heading, bool exactly);
enum column column_named(scope *s, const char *heading);
/** The id that *@p text starts with, or NULL. *@p text moves past it and its separator. */
const char *id_take(scope *s, const char **text);
/** The length of an id without its last number. */
size_t id_stem(const char *id);
/** Whether a line of a scope section says what is left out. */
bool excludes(scope *s, const char *text);
/** Whether it goes further, and says that its paths may not be changed. */
bool forbids(scope *s, const char *text);
/** The same for the words before one path, as in "but not", and for those after it. */
bool excepts(scope *s, const char *text);
bool freezes(scope *s, const char *text);

#endif
