#include "base/host.h"

const struct host claude_host = {
	.name = "claude-code",
	.title = "Claude Code",
	.program = "claude",
	.hook = "bw-hook-claude",
	.oldest = "2.1.295", /* The first with `onFailure`. */
	.tested = "2.1.358",
	.update = "claude update",
	.before_tool = "PreToolUse",
	.shell_tool = "Bash",
	.instructions = "claude.md",
	.folder = ".claude",
	.user_folder = ".claude",
	.user_variable = "CLAUDE_CONFIG_DIR",
	.reads_main_worktree = true,
	.files = HOST_FILES({ "settings.local.json", REGISTERS_HOOKS }, { "settings.json", REGISTERS_HOOKS },
	                    { "plugins/installed_plugins.json", REGISTERS_HOOKS },
	                    { "plugins/known_marketplaces.json", REGISTERS_HOOKS },
	                    { "plugins/cache/libbw", "bw's plugin" }, { "libbw-profiles", "bw's plugin" }),
	.removers =
	        (const struct host_command[]){ { "plugin|plugins disable|uninstall|remove", "-s --scope" },
	                                       { "plugin|plugins marketplace remove|rm" },
	                                       { 0 } },
};
