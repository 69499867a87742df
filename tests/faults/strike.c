/*
 * Preloaded, this strikes a program at its STRIKE_AT'th system call that writes.
 *
 *   STRIKE_WITH   "kill", the default, kills it there, in the middle of a write. With "full", that call and
 *                 every later one that needs room on a disk fail.
 *   STRIKE_IN     The name of the program. Without it, the first is struck, and none that it starts.
 *   STRIKE_NOTE   A link of this name is made when it strikes, and points to the name of the call. Once that
 *                 is there, no other process is struck.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static long left;
static bool kills, full;
static const char *note;

__attribute__((constructor)) static void arm(void)
{
	const char *at = getenv("STRIKE_AT"), *in = getenv("STRIKE_IN"), *with = getenv("STRIKE_WITH");

	if (in && strcmp(in, program_invocation_short_name) != 0)
		return;
	left = at ? strtol(at, NULL, 10) : 0;
	kills = !with || strcmp(with, "full") != 0;
	note = getenv("STRIKE_NOTE");
	unsetenv("LD_PRELOAD");
}

static bool is_due(const char *call)
{
	return left > 0 && --left == 0 && (!note || REAL(symlink)(call, note) == 0);
}

/* Whether this call is to fail. */
static bool strike(const char *call, bool needs_room)
{
	if (!kills && !needs_room)
		return false;
	bool due = is_due(call);

	if (due && kills)
		raise(SIGKILL);
	full |= due;
	if (full)
		errno = ENOSPC;
	return full;
}

static bool is_file(int fd)
{
	struct stat st;

	return fstat(fd, &st) == 0 && S_ISREG(st.st_mode);
}

#define STRUCK(type, name, needs_room, parameters, ...)                                                      \
	type name parameters                                                                                 \
	{                                                                                                    \
		return strike(#name, needs_room) ? -1 : REAL(name)(__VA_ARGS__);                             \
	}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved. */
STRUCK(ssize_t, pwrite64, true, (int fd, const void *bytes, size_t len, off_t at), fd, bytes, len, at)
STRUCK(int, fsync, true, (int fd), fd)
STRUCK(int, fdatasync, true, (int fd), fd)
STRUCK(int, link, true, (const char *from, const char *to), from, to)
STRUCK(int, symlink, true, (const char *from, const char *to), from, to)
STRUCK(int, mkdir, access(path, F_OK) < 0, (const char *path, mode_t mode), path, mode)
STRUCK(int, rename, false, (const char *from, const char *to), from, to)
STRUCK(int, unlink, false, (const char *path), path)
STRUCK(int, remove, false, (const char *path), path)
STRUCK(int, ftruncate64, false, (int fd, off_t size), fd, size)
STRUCK(int, fchmod, false, (int fd, mode_t mode), fd, mode)
STRUCK(int, futimens, false, (int fd, const struct timespec times[2]), fd, times)
STRUCK(int, utimensat, false, (int dir, const char *path, const struct timespec times[2], int flags), dir,
       path, times, flags)

ssize_t write(int fd, const void *bytes, size_t len)
{
	bool to_disk = is_file(fd);

	if (to_disk && left == 1 && (!note || faccessat(AT_FDCWD, note, F_OK, AT_SYMLINK_NOFOLLOW) < 0))
		REAL(write)(fd, bytes, len / 2);
	return strike("write", to_disk) ? -1 : REAL(write)(fd, bytes, len);
}

/* An empty file needs no room on most disks. */
int open64(const char *path, int flags, ...)
{
	va_list rest;

	va_start(rest, flags);
	int mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;

	va_end(rest);
	return (flags & O_CREAT) && strike("open", false) ? -1 : REAL(open64)(path, flags, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
