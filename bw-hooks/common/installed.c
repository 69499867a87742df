/* Where this copy is installed. It is worked out from the executable, so that a prefix can be moved. */
#include "hook.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>

static bool own_path(char path[PATH_MAX])
{
	char given[PATH_MAX];
	uint32_t size = sizeof(given);

	return _NSGetExecutablePath(given, &size) == 0 && realpath(given, path);
}
#else
static bool own_path(char path[PATH_MAX])
{
	ssize_t len = readlink("/proc/self/exe", path, PATH_MAX - 1);

	path[len > 0 ? len : 0] = '\0';
	return len > 0;
}
#endif

const char *const *hook_installed(void)
{
	static char hooks[PATH_MAX], plugins[PATH_MAX + sizeof(BW_PLUGINS_DIR)];
	static const char *folders[3];
	char *slash = own_path(hooks) ? strrchr(hooks, '/') : NULL;

	if (!slash)
		return folders;
	*slash = '\0';
	folders[0] = hooks;

	/* Anywhere else, as in a build directory, there is no prefix and so no plugin. */
	int prefix = (int)strlen(hooks) - (int)strlen("/" BW_HOOKS_DIR);
	if (BW_PLUGINS_DIR[0] == '/') {
		folders[1] = BW_PLUGINS_DIR;
	} else if (prefix >= 0 && strcmp(hooks + prefix, "/" BW_HOOKS_DIR) == 0) {
		snprintf(plugins, sizeof(plugins), "%.*s/%s", prefix, hooks, BW_PLUGINS_DIR);
		folders[1] = plugins;
	}
	return folders;
}
