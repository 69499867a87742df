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
	PART_PROBLEM,
	PART_ASIDE, /* From here on, a label does as well as a heading, and the boxes below are never tasks.
	             */
	PART_EXCLUDED,
	PART_CONSTRAINTS,
	PART_ACCEPTANCE,
	PARTS
};

enum column { COLUMN_OTHER, COLUMN_ID, COLUMN_TEXT, COLUMN_ASIDE, COLUMN_STATUS };

/* What stands beside a task's words, and changes as work goes on. */
#define ASIDES "route|ruta|commit|commits|risk|riesgo|spec|specs|evidence|evidencia"
/* The heading that bw writes. */
#define OUR_SCOPE "Scope and constraints"

/** The length of the longest of the `|`-separated @p words that @p text starts with, as a whole word. */
size_t leading_word(const char *text, const char *words);
/** @param exactly The heading may hold nothing more, as for a title. */
enum part part_named(scope *s, const char *heading, bool exactly);
enum column column_named(scope *s, const char *heading);
/** The id that *@p text starts with, or NULL. *@p text moves past it and its separator. */
const char *id_take(scope *s, const char **text);
/** The length of an id without its last number. */
size_t id_stem(const char *id);

#endif
