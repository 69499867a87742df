/* What is known of each test runner: its summary, the options that select tests, and its settings. Pure. */
#ifndef BW_RUNNERS_RUNNERS_H
#define BW_RUNNERS_RUNNERS_H

#include "base/str.h"

struct test_name {
	const char *name; /* As the runner prints it, spelt alike whether it passed, failed or was skipped. */
	const char *file; /* As the runner prints it, or NULL. */
	/* Its last part as the source spells it, such as `adds numbers` or `test_add`: no suite, no
	 * parameters. */
	const char *title;
};
typedef VEC(struct test_name *) test_names;

struct test_summary {
	const char *runner;
	int64_t passed, failed; /* An error, or a file that cannot be loaded, is a failure. */
	int64_t skipped;        /* Also those that are to do, or expected to fail. */
	int64_t deselected;
	test_names failures, skips, passes; /* As far as the output names them. */
};

/**
 * The sum of the runners' summaries in @p output, which may start in mid-line. NULL if it holds none.
 * The end of cargo's or go's output can look like a whole run of no tests: only the caller knows of the cut.
 */
struct test_summary *runner_read_summary(scope *s, const char *output, size_t len);

/** How a command's words and variables change what its tool would check without any. */
struct extent {
	/* Each entry has one spelling for one meaning, so that two commands can be compared. */
	strs narrowing; /* Files, filters, packages, shards; and any word that is not known to be harmless. */
	strs widening;  /* Such as `--workspace`. */
};

/**
 * @param tool      The program with its wrappers taken off, such as "pytest", "cargo" or "npm".
 * @param args      Its words beyond those that name the check, as in `struct check`.
 * @param variables NAME=value words.
 */
struct extent runner_extent(scope *s, const char *tool, strs args, strs variables);
/** Whether some runner lets the variable of this name, of @p len bytes, select tests. */
bool runner_reads_variable(const char *name, size_t len);

/**
 * The part of a file that decides what checks of @p kind look at, such as `addopts` in a pyproject.toml or
 * `strict` in a tsconfig.json, in one spelling. It is the whole text if all of it does, and "" if none does.
 * @param text NULL if the file does not exist.
 * @return NULL if no tool reads its settings from such a @p path, whatever the text.
 */
const char *runner_settings(scope *s, const char *kind, const char *path, const char *text);

#endif
