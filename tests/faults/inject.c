#include "inject.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRAP(type, name, ...)                                                                                \
	type __real_##name(__VA_ARGS__);                                                                     \
	type __wrap_##name(__VA_ARGS__);                                                                     \
	type __wrap_##name(__VA_ARGS__)

static enum fault armed;
static long left; /* Until the fault; 0 when it is not armed or has happened. */
static bool happened, appended, synced;

static bool due(bool memory)
{
	if (memory != (armed == FAULT_MEMORY))
		return false;
	bool now = left ? !--left : happened && armed == FAULT_DISK_GONE;

	happened |= now;
	if (now)
		errno = memory ? ENOMEM : EIO;
	return now;
}

static int failure(void)
{
	if (armed == FAULT_KILL)
		raise(SIGKILL);
	errno = EIO;
	return -1;
}

static bool is_ledger(int fd)
{
	struct stat given, ledger;

	return fstat(fd, &given) == 0 && stat(".git/better-workflows/ledger.jsonl", &ledger) == 0 &&
	       given.st_ino == ledger.st_ino;
}

WRAP(void *, malloc, size_t size)
{
	return due(true) ? NULL : __real_malloc(size);
}

WRAP(void *, calloc, size_t count, size_t size)
{
	return due(true) ? NULL : __real_calloc(count, size);
}

WRAP(void *, realloc, void *memory, size_t size)
{
	return due(true) ? NULL : __real_realloc(memory, size);
}

WRAP(char *, strdup, const char *text)
{
	return due(true) ? NULL : __real_strdup(text);
}

WRAP(ssize_t, write, int fd, const void *bytes, size_t len)
{
	if (is_ledger(fd))
		appended = true, synced = false;
	if (!due(false))
		return __real_write(fd, bytes, len);
	__real_write(fd, bytes, len / 2);
	return failure();
}

WRAP(ssize_t, pwrite64, int fd, const void *bytes, size_t len, off_t at)
{
	return due(false) ? failure() : __real_pwrite64(fd, bytes, len, at);
}

/* No power is cut here, so a real sync would only cost time. */
WRAP(int, fdatasync, int fd)
{
	if (due(false))
		return failure();
	synced |= is_ledger(fd);
	return 0;
}

WRAP(int, fsync, int fd)
{
	return __wrap_fdatasync(fd);
}

WRAP(int, rename, const char *from, const char *to)
{
	return due(false) ? failure() : __real_rename(from, to);
}

WRAP(int, link, const char *from, const char *to)
{
	return due(false) ? failure() : __real_link(from, to);
}

WRAP(int, ftruncate64, int fd, off_t size)
{
	return due(false) ? failure() : __real_ftruncate64(fd, size);
}

void inject_arm(enum fault fault, long nth)
{
	json_set_alloc_funcs(__wrap_malloc, free);
	armed = fault;
	left = nth;
	happened = appended = synced = false;
}

bool inject_disarm(void)
{
	bool was = happened;

	left = 0;
	happened = false;
	return was;
}

bool inject_saw_sync(void)
{
	return appended && synced;
}
