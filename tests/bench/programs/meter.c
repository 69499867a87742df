/*
 * Runs a program and ends stderr with a line "CPU_MICROSECONDS WALL_MICROSECONDS PEAK_KIB", children
 * included. A process starts with its parent's peak memory, so the parent must be this small.
 * With METER_ORPHANS set it also waits for the processes that the program leaves, and counts them, on Linux.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
enum { UNITS_IN_A_KIB = 1024 };
#else
#include <sys/prctl.h>
enum { UNITS_IN_A_KIB = 1 };
#endif

static long long microseconds(struct timeval time)
{
	return time.tv_sec * 1000000LL + time.tv_usec;
}

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
#ifndef __APPLE__
	prctl(PR_SET_CHILD_SUBREAPER, getenv("METER_ORPHANS") != NULL);
#endif
	long long start = now();
	pid_t child = argc > 1 ? fork() : -1;
	struct rusage used;
	int status;

	if (!child) {
		execv(argv[1], argv + 1);
		perror(argv[1]);
		_exit(127);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return 127;
	while (wait(NULL) > 0)
		;
	getrusage(RUSAGE_CHILDREN, &used);
	fprintf(stderr, "\n%lld %lld %ld\n", microseconds(used.ru_utime) + microseconds(used.ru_stime),
	        now() - start, used.ru_maxrss / UNITS_IN_A_KIB);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
