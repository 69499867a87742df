/*
 * Runs a program and ends stderr with a line "CPU_MICROSECONDS WALL_MICROSECONDS PEAK_KIB", children
 * included. A process starts with its parent's peak memory, so the parent must be this small.
 */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
enum { UNITS_IN_A_KIB = 1024 };
#else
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
	long long start = now();
	pid_t child = argc > 1 ? fork() : -1;
	struct rusage used;
	int status;

	if (!child) {
		execv(argv[1], argv + 1);
		perror(argv[1]);
		_exit(127);
	}
	if (child < 0 || wait4(child, &status, 0, &used) < 0)
		return 127;
	fprintf(stderr, "\n%lld %lld %ld\n", microseconds(used.ru_utime) + microseconds(used.ru_stime),
	        now() - start, used.ru_maxrss / UNITS_IN_A_KIB);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
