/* Every command, in the order that help lists them. Each is defined in commands/. */
#include "command.h"

#define COMMANDS(...) ((const struct command *const[]){ __VA_ARGS__, NULL })

extern const struct command help_command;

const struct command_group command_groups[] = {
	{ "Set up", COMMANDS(&help_command) },
	{ 0 },
};
