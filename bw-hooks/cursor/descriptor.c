#include "base/host.h"

const struct host cursor_host = {
	.name = "cursor",
	.title = "Cursor",
	.program = "cursor",
	.hook = "bw-hook-cursor",
	.update = "cursor",
	.before_tool = "preToolUse",
	.shell_tool = "Shell",
	.folder = ".cursor",
	.user_folder = ".cursor",
	.files = HOST_FILES({ "hooks.json", REGISTERS_HOOKS }),
};
