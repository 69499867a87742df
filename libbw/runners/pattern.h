/*
 * Patterns for one line of a runner's output. They never go back, so any line is read in linear time.
 *
 *   *        any text, as little as will do        %w  a word, up to the pattern's next character
 *   %{ %}    around a test's name                  %[ %]  around its file
 *   %p %f %s %t  a count of tests: passed, failed, skipped, in total
 *   %b       a count of files that failed          %i  a number that does not matter
 *   %l       a list of counts, such as `2 passed, 1 failed` or `Failures: 1, Skipped: 0`
 *   %?       the line may end here                 %*  a star, and %% a percent sign
 *
 * Spaces at the start are the exact indentation, and `~` there is any. Elsewhere, spaces match at least as
 * many spaces or tabs.
 */
#ifndef BW_RUNNERS_PATTERN_H
#define BW_RUNNERS_PATTERN_H

#include "base/str.h"

/* In the order of their letters in COUNT_LETTERS. */
enum count { PASSED, FAILED, SKIPPED, DESELECTED, TOTAL, BROKEN_FILES, IGNORED, COUNTS };
#define COUNT_LETTERS "pfsdtbi"

struct span {
	const char *start, *end;
};

struct captures {
	struct span name, file;
	int64_t counts[COUNTS];
	bool unknown_count; /* A list also counted something that we have no word for. */
};

/** Whether the whole of @p text, which stood after @p indent spaces, has this pattern. */
bool pattern_matches(struct captures *out, const char *pattern, const char *text, size_t indent);

/* Two quick tests that spare most patterns most lines: the first byte, and the bytes that must occur. */
struct byte_set {
	uint64_t bits[2];
};

bool pattern_may_start(const char *pattern, char first);
struct byte_set pattern_needs(const char *pattern);
struct byte_set bytes_in(const char *text);

static inline bool bytes_include(struct byte_set set, struct byte_set part)
{
	return !((part.bits[0] & ~set.bits[0]) | (part.bits[1] & ~set.bits[1]));
}

#endif
