/*
 * Running a check: unlike base/child.h, on our terminal, and with our signals passed on.
 * That takes signal handlers and a timer, which a library must not set.
 */
#ifndef CLI_FOREGROUND_H
#define CLI_FOREGROUND_H

#include <stdbool.h>
#include <stdio.h>

enum { EXIT_TIMED_OUT = 124, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Set `argv`. Whatever else is left at zero is inherited. */
struct foreground {
	const char *const *argv; /* Ended by NULL. The program is looked up in PATH. */
	const char *dir;
	FILE *log;               /* Takes its stdout and stderr. Its stdin is then empty. */
	void (*tick)(void *arg); /* Called ten times a second while it runs. */
	void *tick_arg;
	double limit; /* Seconds after which it is ended. */

	int exit_code;   /* What foreground_run() returned. */
	int start_error; /* The errno, if it never started. */
	int signal;      /* The signal that killed it. */
	int interrupt;   /* The signal that asked bw to stop meanwhile. The child got it too. */
	bool timed_out;
	double seconds;
};

/* Returns the exit code as a shell would: 128+N after signal N, 126 or 127 if it never started, 124 past its
 * limit. If it is ended early, so is all that it started. Prints nothing. */
int foreground_run(struct foreground *child);

/* Seconds on a clock that never goes back. */
double steady_seconds(void);

#endif
