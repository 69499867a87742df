/* Running another program, without a shell, and waiting for it. */
#ifndef CLI_FOREGROUND_H
#define CLI_FOREGROUND_H

#include <stdbool.h>
#include <stdio.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Set `argv`. Whatever else is left at zero is inherited. */
struct foreground {
	const char *const *argv; /* Ended by NULL. The program is looked up in PATH. */
	const char *dir;
	const char *input;       /* All of its stdin. */
	FILE *log;               /* Takes both its stdout and its stderr. */
	bool capture;            /* Fill `out` and `err` instead. */
	int timeout_ms;          /* It is killed after about this long. */
	void (*tick)(void *arg); /* Called ten times a second while it runs. */
	void *tick_arg;

	int exit_code; /* What foreground_run() returned. */
	char *out, *err;
	int start_error; /* The errno, if it never started. */
	int signal;      /* The signal that killed it. */
	int interrupt;   /* The signal that asked bw to stop meanwhile. The child got it too. */
	bool timed_out;
	double seconds;
};

/* Returns the exit code as a shell would: 128+N after signal N, 126 or 127 if it never started. Prints
 * nothing. */
int foreground_run(struct foreground *child);

/* Release `out` and `err`. Fits AUTO(). */
void foreground_release(struct foreground *child);

/* Seconds on a clock that never goes back. */
double steady_seconds(void);

/* The rest of @stream, up to @limit bytes, ended by a NUL. @len is optional. Release with free(). */
char *read_stream(FILE *stream, size_t limit, size_t *len);

#endif
