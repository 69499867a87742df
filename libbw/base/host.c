#include "base/host.h"

#include "base/path.h"

#include <stdlib.h>

static const char *path_in_variable(scope *s, const char *name)
{
	const char *value = name ? getenv(name) : NULL;

	return value && *value ? path_expand_home(s, value) : NULL;
}

const char *host_moved_folder(scope *s, const struct host *host)
{
	const char *home = path_in_variable(s, host->home_variable);

	return str_or(path_in_variable(s, host->user_variable),
	              home ? path_join(s, home, host->user_folder) : NULL);
}

const char *host_moved_file(scope *s, const struct host *host, const struct host_file *file)
{
	const char *folder = host_moved_folder(s, host);

	return str_or(path_in_variable(s, file->variable), folder ? path_join(s, folder, file->path) : NULL);
}
