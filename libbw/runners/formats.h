/* How each runner reports. A run is one report: a package's tests, or one test program's. */
#ifndef BW_RUNNERS_FORMATS_H
#define BW_RUNNERS_FORMATS_H

#include "base/str.h"

/* What a line says. Its counts are always added to the run. */
enum {
	BEGINS = 1 << 0,     /* A run begins. Other reports before its summary are its tests' own output. */
	GOES_ON = 1 << 1,    /* The same, unless one has begun. */
	STARTS_ALL = 1 << 2, /* It comes before the command's first run, so nothing was cut off. */
	PROMISES = 1 << 3,   /* A test program starts, which may report in a way of its own. */

	COUNTS_TESTS = 1 << 4, /* It is a line of the summary. */
	IS_OURS = 1 << 5,      /* No other program prints this, so the run is real. */
	TELLS_PASSES = 1 << 6, /* After this line, no passes means that none passed. */
	SAYS_PASSED = 1 << 7,  /* The run passed, whatever was printed before. */
	SAYS_FAILED = 1 << 8,  /* Something failed, even if no test did. */
	FOLLOWS = 1 << 9,      /* It may come after its run's summary. */

	WRAPS = 1 << 10, /* If its run's beginning is not there, all earlier reports were inside that run. */

	NAMES_PASS = 1 << 11,
	NAMES_FAILURE = 1 << 12,
	NAMES_SKIP = 1 << 13,
	NAMES_SUITE = 1 << 14, /* It heads the lines that are indented further. */
	NAMES_FILE = 1 << 15,  /* The file of the tests that come next. */
	PLACES_LAST = 1 << 16, /* The file of the test that was named last. */
	DROPS_LAST = 1 << 17,  /* What was named last is a suite, not a test. */
	IN_SUITES = 1 << 18,   /* The name is to be put after those of the suites above it. */

	SUMMARY = COUNTS_TESTS | IS_OURS | TELLS_PASSES,
};

/** The first line of a format that matches decides. */
struct line_format {
	const char *pattern; /* See pattern.h. */
	unsigned says;
	const char *under; /* The section in which alone the line has this meaning. */
	const char *opens; /* The section that it starts; "" ends one. */
	const char *adds;  /* The letters of counts to which it adds one. */
};

struct format {
	const char *runner;
	const struct line_format *lines; /* At most 64, and then one with no pattern. */
	const char *separator;           /* What stands before the title in a name. */
	const char *parameters;          /* The characters that may end the title. */
	const char *hides;               /* Runners whose report is a part of this one's. */
	bool counts_names;               /* It prints no counts. */
	bool often_empty;                /* Its last run is often empty though others were not. */
};

/** It ends in a row with no runner. */
extern const struct format runner_formats[];

#endif
