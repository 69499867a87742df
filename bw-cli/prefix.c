#include "prefix.h"

#include "command.h"
#include "output.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

char *own_path(void)
{
	AUTO(free_bw_text) char *path = NULL;
	bw_error *err = NULL;

	if (bw_program_path(&path, &err))
		fail_with(err);
	return path ? text_format("%s", path) : NULL;
}

const char *working_directory(void)
{
	const char *path = realpath(".", scope_alloc(command_scope, PATH_MAX));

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
