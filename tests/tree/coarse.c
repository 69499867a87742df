/*
 * Preloaded, this makes files look as if their file system's clock ticked 20 times a second. Recent
 * kernels give every write its own time, so two writes in one tick would otherwise never be tested.
 */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TICK_NS = 50 * 1000 * 1000 };

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved. */
int fstatat(int dir, const char *path, struct stat *st, int flags)
{
	if (syscall(SYS_newfstatat, dir, path, st, flags) < 0)
		return -1;
	st->st_mtim.tv_nsec -= st->st_mtim.tv_nsec % TICK_NS;
	st->st_ctim.tv_nsec -= st->st_ctim.tv_nsec % TICK_NS;
	return 0;
}

int stat(const char *path, struct stat *st)
{
	return fstatat(AT_FDCWD, path, st, 0);
}

int lstat(const char *path, struct stat *st)
{
	return fstatat(AT_FDCWD, path, st, AT_SYMLINK_NOFOLLOW);
}

int fstat(int fd, struct stat *st)
{
	return fstatat(fd, "", st, AT_EMPTY_PATH);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
