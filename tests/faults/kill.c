/* Preloaded, this kills a program just before its KILL_AT'th step that commits, removes or flushes a file. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static long left;

/* The programs that it starts are spared. */
__attribute__((constructor)) static void arm(void)
{
	const char *at = getenv("KILL_AT");

	left = at ? strtol(at, NULL, 10) : 0;
	unsetenv("LD_PRELOAD");
}

static void *step(const char *name)
{
	if (--left == 0)
		raise(SIGKILL);
	return dlsym(RTLD_NEXT, name);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved. */
int rename(const char *from, const char *to)
{
	return ((int (*)(const char *, const char *))step("rename"))(from, to);
}

int unlink(const char *path)
{
	return ((int (*)(const char *))step("unlink"))(path);
}

int remove(const char *path)
{
	return ((int (*)(const char *))step("remove"))(path);
}

int fsync(int fd)
{
	return ((int (*)(int))step("fsync"))(fd);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
