/* The differences between Linux and macOS that a program needs which links nothing but libc. */
#ifndef BW_BASE_PROCESS_H
#define BW_BASE_PROCESS_H

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/prctl.h>
#endif

/** The real path of the running program. @p size is at least PATH_MAX. */
static inline bool process_own_file(char *path, size_t size)
{
#ifdef __APPLE__
	char given[PATH_MAX];
	uint32_t room = (uint32_t)size;

	return _NSGetExecutablePath(given, &room) == 0 && realpath(given, path);
#else
	ssize_t len = readlink("/proc/self/exe", path, size - 1);

	path[len > 0 ? len : 0] = '\0';
	return len > 0;
#endif
}

/** Get the signal @p number when @p parent dies. macOS has no such thing. */
static inline void process_end_with(pid_t parent, int number)
{
#ifndef __APPLE__
	prctl(PR_SET_PDEATHSIG, number);
#endif
	if (getppid() != parent)
		raise(number);
}

#endif
