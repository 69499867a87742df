#include "base/host.h"

const struct host codex_host = {
	.name = "codex",
	.title = "Codex",
	.program = "codex",
	.hook = "bw-hook-codex",
	.oldest = "0.169.0",
	.tested = "0.177.3",
	.update = "codex update",
	.before_tool = "PreToolUse",
	.shell_tool = "Bash",
	.folder = ".codex",
	.user_folder = ".codex",
	.user_variable = "CODEX_HOME",
	.reads_main_worktree = true,
	.only_for_hooks = true,
	.files = HOST_FILES({ "hooks.json", REGISTERS_HOOKS }, { "config.toml", REGISTERS_HOOKS }),
};
