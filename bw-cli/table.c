/* Every command, in the order that help lists them. Each is defined in commands/. */
#include "command.h"

#define COMMANDS(...) ((const struct command *const[]){ __VA_ARGS__, NULL })

extern const struct command help_command;
extern const struct command hook_command, install_command, uninstall_command;

const struct command_group command_groups[] = {
	{ "Set up", COMMANDS(&install_command, &uninstall_command, &hook_command, &help_command) },
	{ 0 },
};
