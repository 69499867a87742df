#include "base/host.h"

const struct host pi_host = {
	.name = "pi",
	.title = "Pi",
	.program = "pi",
	.hook = "bw-hook-pi",
	.oldest = "0.73.1",
	.tested = "1.11.0",
	.update = "npm install -g @earendil-works/pi-coding-agent",
	.before_tool = "tool_call",
	.shell_tool = "bash",
	.folder = ".pi",
	.user_folder = ".pi/agent",
	.user_variable = "PI_CODING_AGENT_DIR",
	.files = HOST_FILES({ "extensions/bw.ts", "bw's extension" },
	                    { "settings.json", "where extensions are switched off" },
	                    { "trust.json", TRUSTS_FOLDERS }),
};
