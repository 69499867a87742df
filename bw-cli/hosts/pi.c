/* Pi: a short extension that loads the real one from the prefix, so that an upgrade needs no further step. */
#include "carry/job.h"
#include "hosts/host.h"

const struct host pi_host = {
	.name = "pi",
	.title = "Pi",
	.program = "pi",
	.hook = "bw-hook-pi",
	.oldest = "0.73.1",
	.update = "npm install -g @mariozechner/pi-coding-agent",
	.before_tool = "tool_call",
	.shell_tool = "bash",
	.folder = ".pi",
	.user_folder = ".pi/agent",
	.user_variable = "PI_CODING_AGENT_DIR",
	.files = (const struct host_file[]){ { "extensions/bw.ts", FILE_OURS }, { 0 } },
	.install = files_install,
	.uninstall = files_uninstall,
	.examine = files_examine,
	.registered = files_registered,
	.carry = carry_pi,
};
