/* Table tests: each row is a cmocka case, in which a function turns some text into the wanted text. */
#ifndef TESTS_UNIT_ROWS_H
#define TESTS_UNIT_ROWS_H

#include "base/str.h"

struct row {
	const char *given, *want;
};

typedef const char *answer_fn(scope *s, const char *given);

/** The number of rows that fail. */
int rows_run(const char *group, const struct row *rows, size_t count, answer_fn *answer);
#define RUN_ROWS(rows, answer) rows_run(#rows, rows, COUNT(rows), answer)

/** @p text, @p times over. */
const char *repeated(scope *s, const char *text, size_t times);

#endif
