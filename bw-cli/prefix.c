#include "prefix.h"

#include "base/platform.h"
#include "output.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

const char *own_path(void)
{
	const char *path = platform_program(command_scope);

	if (!path)
		note("cannot find the running program: %s", strerror(errno));
	return path;
}

const char *working_directory(void)
{
	const char *path = realpath(".", scope_alloc(command_scope, PATH_MAX));

	if (!path)
		note("cannot find the working directory: %s", strerror(errno));
	return path;
}
