#include "base/host.h"

#include "base/path.h"

#include <dlfcn.h>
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

/* The prefix is found from the library's own file, so that every front-end means the same one. */
const char *installed_file(scope *s, const char *dir, const char *name)
{
	Dl_info own;

	if (!dladdr(&install_lib_dir, &own) || !own.dli_fname)
		return NULL;
	const char *lib = path_parent(s, path_real(s, own.dli_fname));
	const char *prefix = str_ends(lib, install_lib_dir)
	                             ? str_part(s, lib, strlen(lib) - strlen(install_lib_dir))
	                             : NULL;

	return prefix ? path_real(s, path_join(s, path_join(s, prefix, dir), name)) : NULL;
}
