#include "base/host.h"

const struct host copilot_host = {
	.name = "copilot",
	.title = "Copilot CLI",
	.program = "copilot",
	.hook = "bw-hook-copilot",
	.oldest = "1.0.102",
	.tested = "1.0.102",
	.update = "copilot update",
	.before_tool = "preToolUse",
	.shell_tool = "bash",
	.instructions = "copilot-instructions.md",
	.folder = ".github",
	.user_folder = ".copilot",
	.user_variable = "COPILOT_HOME",
	.reaches_subfolders = true,
	.files = HOST_FILES({ "hooks/bw.json", REGISTERS_HOOKS }, { "settings.json", SWITCHES_HOOKS },
	                    { "copilot/settings.json", SWITCHES_HOOKS },
	                    { "copilot/settings.local.json", SWITCHES_HOOKS },
	                    { "config.json", TRUSTS_FOLDERS }),
};
