/* commands.def as an array. It is built twice: into `bw`, and into libbw for the guard. */
#ifdef BW_CLI
#include "command.h"
#define CLI_ONLY(value) value
#else
#include "base/grammar.h"
#define CLI_ONLY(value) NULL
#endif

#define COMMAND(function, ...) { __VA_ARGS__, .run = CLI_ONLY(function) },
#define PARENT(...) { __VA_ARGS__ },
#define HEADING(title) .heading = CLI_ONLY(title)
#define HELP(line, forms, text) .summary = CLI_ONLY(line), .usage = CLI_ONLY(forms), .help = CLI_ONLY(text)
#define OPTIONS(...) .options = ((const struct option_spec[]){ __VA_ARGS__, { 0 } })
#define OPTION(name, value, ...)                                                                             \
	{                                                                                                    \
		name, value, OPTION_HELP(__VA_ARGS__, )                                                      \
	}
#define OPTION_HELP(text, ...) CLI_ONLY(text), __VA_ARGS__

const struct command command_table[] = {
#include "commands.def"
	{ 0 },
};
