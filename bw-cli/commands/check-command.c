#include "line.h"

static int run(const struct call *call)
{
	return judge_line(call, print_json);
}

const struct command check_command_command = {
	.name = "check-command",
	.summary = "Print the gate's verdict on a shell line, as JSON",
	.usage = LINE_USAGE,
	.help = LINE_HELP,
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.json = true,
	.wraps = true,
	.run = run,
};
