/* Where this copy is installed. It is worked out from the executable, so that a prefix can be moved. */
#include "hook.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

const char *const *hook_installed(void)
{
	static char hooks[PATH_MAX], plugins[PATH_MAX + sizeof(BW_PLUGINS_DIR)];
	static const char *folders[3];
	char *own;

	if (bw_program_path(&own, NULL) == 0)
		snprintf(hooks, sizeof(hooks), "%s", own);
	bw_free(own);

	char *slash = strrchr(hooks, '/');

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
