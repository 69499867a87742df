#include "base/host.h"

const struct host gemini_host = {
	.name = "gemini",
	.title = "Gemini CLI",
	.program = "gemini",
	.hook = "bw-hook-gemini",
	.oldest = "0.61.0",
	.tested = "0.72.0",
	.update = "npm install -g @google/gemini-cli",
	.before_tool = "BeforeTool",
	.shell_tool = "run_shell_command",
	.instructions = "gemini.md",
	.folder = ".gemini",
	.user_folder = ".gemini",
	.home_variable = "GEMINI_CLI_HOME",
	.files = HOST_FILES({ "settings.json", REGISTERS_HOOKS },
	                    { "trustedFolders.json", TRUSTS_FOLDERS, "GEMINI_CLI_TRUSTED_FOLDERS_PATH" }),
};
