/* What each tool's options and variables mean for how much it checks. */
#ifndef BW_RUNNERS_OPTIONS_H
#define BW_RUNNERS_OPTIONS_H

#include <stdbool.h>

/*
 * Lists are separated by spaces. `--grep|-g=` is one option with two spellings that takes a value, `-j#` may
 * take a number, `--cov?` may take any word, and `--trace-*` is any option that starts so. An option that no
 * list has narrows.
 */
struct tool_options {
	const char *tools;
	const char *harmless; /* Also those that name a directory: `struct check` has it. */
	const char *narrows;
	const char *widens;
	const char *operands;        /* Words, and the names in NAME=value, that select nothing. */
	const char *harmless_values; /* Patterns for `OPTION=VALUE`, where the option otherwise narrows. */
	bool hands_on;               /* It gives its other words to a runner that we cannot see. */
	bool starts_others;          /* Its tests may be other runners, which read their variables. */
	bool go_style;               /* `-abc` is one option, and `dir/...` is all below a folder. */
};

struct selecting_variable {
	const char *names;
	const char *readers;
	const char *options_of; /* The tool whose options it holds. NULL if any value narrows. */
	bool only_known;        /* It is mostly set for other ends, so only listed options narrow. */
};

/** Each ends in an empty row, which for the options is that of a tool that we do not know. */
extern const struct tool_options tool_options[];
extern const struct selecting_variable selecting_variables[];

extern const char options_of_every_tool[], options_of_every_runner[];

#endif
