#include "prefix.h"

#include "command.h"
#include "output.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

char *own_path(void)
{
#ifdef __APPLE__
	char self[PATH_MAX] = "";
	uint32_t size = sizeof(self);

	_NSGetExecutablePath(self, &size);
#else
	const char *self = "/proc/self/exe";
#endif
	char *path = realpath(self, NULL);

	if (!path)
		note("cannot find where bw is installed: %s", strerror(errno));
	return path;
}

char *working_directory(void)
{
	char *path = realpath(".", NULL);

	if (!path)
		note("cannot find the working directory: %s", strerror(errno));
	return path;
}

/* @folder is absolute, or relative to the folder of the executable. */
static char *installed_path(const char *folder, const char *name)
{
	AUTO(free_text) char *self = own_path();

	if (!self)
		return NULL;
	int base = *folder == '/' ? 0 : (int)(strrchr(self, '/') + 1 - self);
	AUTO(free_text) char *expected = text_format("%.*s%s/%s", base, self, folder, name);
	char *path = realpath(expected, NULL);

	if (!path)
		note("cannot find %s: %s. Install bw again.", expected, strerror(errno));
	return path;
}

char *libexec_path(const char *name)
{
	return installed_path(BW_LIBEXEC_DIR, name);
}

char *share_path(const char *name)
{
	return installed_path(BW_SHARE_DIR, name);
}
