#include "base/host.h"

#include "base/path.h"
#include "base/platform.h"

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
	const char *in_config = str_after(host->user_folder, ".config/");
	const char *config = in_config ? path_in_variable(s, "XDG_CONFIG_HOME") : NULL;

	if (config && !path_in_variable(s, host->user_variable))
		return path_join(s, config, in_config);
	return str_or(path_in_variable(s, host->user_variable),
	              home ? path_join(s, home, host->user_folder) : NULL);
}

const char *host_moved_file(scope *s, const struct host *host, const struct host_file *file)
{
	const char *folder = host_moved_folder(s, host);

	return str_or(path_in_variable(s, file->variable), folder ? path_join(s, folder, file->path) : NULL);
}

/* What comes before @p folder in the path of the folder that holds @p file, or NULL. */
static const char *prefix_of(scope *s, const char *file, const char *folder)
{
	const char *parent = file ? path_parent(s, file) : "";

	return str_ends(parent, folder) ? str_part(s, parent, strlen(parent) - strlen(folder)) : NULL;
}

/* The prefix is found from the library's own file, so that every front-end means the same one. */
static const char *own_prefix(scope *s)
{
#ifdef BW_SELF_CONTAINED
	const char *program = platform_program(s);

	return str_or(prefix_of(s, program, install_hooks_dir), prefix_of(s, program, "bin"));
#else
	Dl_info own;

	if (!dladdr(&install_lib_dir, &own) || !own.dli_fname)
		return NULL;
	return prefix_of(s, path_real(s, own.dli_fname), install_lib_dir);
#endif
}

const char *installed_file(scope *s, const char *dir, const char *name)
{
	const char *prefix = own_prefix(s);

	return prefix ? path_real(s, path_join(s, path_join(s, prefix, dir), name)) : NULL;
}
