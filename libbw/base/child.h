/* Run a program with no shell, no terminal and a deadline. */
#ifndef BW_BASE_CHILD_H
#define BW_BASE_CHILD_H

#include "base/str.h"

struct child {
	const char *const *argv;
	const char *dir;
	const char *const *env; /* "NAME=value" sets a variable, a bare "NAME" removes it. Optional. */
	const buf *input;       /* Optional. */
	int64_t timeout_ms;
	const char *input_open_until; /* Optional: its input ends only after it prints a line with this. */

	bool asks_remote; /* Its time counts against the scope's patience. */

	buf out, err;
	int status; /* The exit code, or 128 plus the signal. */
};

/** 0 whatever the exit code; BW_EPROGRAM if it could not start; BW_ETIMEOUT once it has been killed. */
int child_run(scope *s, struct child *child);
/** The most telling line of what it wrote to stderr, or its exit code. */
const char *child_complaint(scope *s, const struct child *child);

#endif
