/* Qwen Code: hooks in its settings. */
#include "carry/job.h"
#include "hosts/host.h"

static void obstacles(const struct host *host, const struct site *site, json_t *findings)
{
	check_switch(host, site, findings, (const char *[]){ "settings.json", NULL }, "disableAllHooks",
	             true);
	check_folder_trust(host, site, findings, false);
}

const struct host qwen_host = {
	.name = "qwen",
	.title = "Qwen Code",
	.program = "qwen",
	.hook = "bw-hook-qwen",
	.oldest = "0.24.4",
	.update = "npm install -g @qwen-code/qwen-code",
	.before_tool = "PreToolUse",
	.shell_tool = "run_shell_command",
	.folder = ".qwen",
	.user_folder = ".qwen",
	.user_variable = "QWEN_HOME",
	.files = (const struct host_file[]){ { "settings.json", FILE_SETTINGS }, { 0 } },
	.install = files_install,
	.uninstall = files_uninstall,
	.examine = files_examine,
	.registered = files_registered,
	.carry = carry_qwen,
	.obstacles = obstacles,
};
