#include "base/host.h"

#define LOADS_PLUGINS "where plugins are switched off"

const struct host opencode_host = {
	.name = "opencode",
	.title = "OpenCode",
	.program = "opencode",
	.hook = "bw-hook-opencode",
	.oldest = "1.19.5",
	.tested = "2.2.5",
	.update = "opencode upgrade",
	.before_tool = "before_tool",
	.shell_tool = "shell",
	.folder = ".opencode",
	.user_folder = ".config/opencode",
	.user_variable = "OPENCODE_CONFIG_DIR",
	.reaches_subfolders = true,
	.files = HOST_FILES({ "plugins/bw.js", "bw's plugin" }, { "opencode.json", LOADS_PLUGINS },
	                    { "opencode.jsonc", LOADS_PLUGINS }),
};
