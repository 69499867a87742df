/* GitHub Copilot CLI: a file of hooks, which in a project it runs only once the folder is trusted. */
#include "base/path.h"
#include "install/sync.h"

#include <stdlib.h>

#define PROJECT_FILES "copilot/settings.local.json copilot/settings.json"

static bool trusts_project(scope *s, const struct install_target *t)
{
	strs folders =
	        js_strs(s, js_get(settings_load(s, user_path(s, t->host, "config.json")), "trustedFolders"));

	return str_eq(getenv("COPILOT_ALLOW_ALL"), "true") ||
	       FIND(folder, folders, path_inside(t->root, path_real(s, folder)));
}

static void obstacles(scope *s, const struct install_target *t, findings *out)
{
	check_switch(s, t, out, PROJECT_FILES, "disableAllHooks", true);
	if (t->repo && !by_file.exists(s, target_at(s, t, true)) && !trusts_project(s, t))
		found(s, out, FAILURE, t->host->name,
		      "Start `copilot` here and trust the folder, or run `bw install copilot --user`.",
		      "Copilot CLI does not trust this folder, so it skips bw's hooks. `copilot -p` does not "
		      "say so.");
}

static const char *watching(scope *s, const struct install_target *t)
{
	return json_is_true(setting_in_force(NULL, s, t, "", "bashEnv")) ? watched_if_exported(s, t)
	                                                                 : how_to_opt_in(s, t);
}

const struct installer copilot_installer = { &by_file,
	                                     sync_only_skills,
	                                     obstacles,
	                                     .mcp_file = "mcp.json",
	                                     .user_mcp_file = "mcp-config.json",
	                                     .watching = watching,
	                                     .opt_in = LIST("--bash-env=on") };
