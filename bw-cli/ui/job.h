/* Work in a process of its own, so that the screen never waits for git, a lock or a check. */
#ifndef CLI_UI_JOB_H
#define CLI_UI_JOB_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct background_job {
	pid_t pid;  /* 0 while nothing runs. */
	FILE *file; /* Takes its stdout and stderr. */
	double began;

	/* Of the last one that ended. */
	FILE *output;
	int exit_code;
	double cost; /* Seconds of CPU time, its children's included. */
};

/* Run @work, whose result is the exit code. It has no terminal. False, with errno, if it cannot start. */
bool job_start(struct background_job *job, int (*work)(const void *arg), const void *arg);

/* True once, when the job has ended. Never waits. */
bool job_collect(struct background_job *job);

/* What the last one that ended printed, or NULL if none has. */
const char *job_output(const struct background_job *job);

/* Signal the job and all that it started. Safe in a signal handler, and when nothing runs. */
void job_signal(const struct background_job *job, int number);

#endif
