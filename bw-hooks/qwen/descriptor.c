#include "base/host.h"

const struct host qwen_host = {
	.name = "qwen",
	.title = "Qwen Code",
	.program = "qwen",
	.hook = "bw-hook-qwen",
	.oldest = "0.24.4",
	.tested = "0.24.4",
	.update = "npm install -g @qwen-code/qwen-code",
	.before_tool = "PreToolUse",
	.shell_tool = "run_shell_command",
	.instructions = "qwen.md",
	.folder = ".qwen",
	.user_folder = ".qwen",
	.user_variable = "QWEN_HOME",
	.files = HOST_FILES({ "settings.json", REGISTERS_HOOKS },
	                    { "trustedFolders.json", TRUSTS_FOLDERS, "QWEN_CODE_TRUSTED_FOLDERS_PATH" }),
};
