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
