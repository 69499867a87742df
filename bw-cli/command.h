/* One run of a command. The commands themselves are declared in commands.def. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/grammar.h"

#include <bw/bw.h>

enum {
	EXIT_OK = 0,
	EXIT_USAGE = 1, /* Also: not in a repository. */
	EXIT_NO = 2,    /* The answer is no, or there is none. */
	EXIT_ASK = 3,
	EXIT_SIGNAL = 128 /* Plus the signal's number. */
};

struct call {
	scope *s; /* Lives as long as the command. */
	struct command_line line;
	const char *const *args; /* The operands, ended by NULL. */
	int arg_count;
	bool json;
	bw_repo *repo;
};

/* The option's value, "" if it was given and takes none, or NULL if it was not given. */
const char *option(const struct call *call, const char *name);

/* The values of an option that repeats, in order and ended by NULL; NULL if it was not given. */
const char *const *option_list(const struct call *call, const char *name);

/* Report a mistake in the arguments, with the command's usage. Returns EXIT_USAGE. */
PRINTF(2) int usage_error(const struct call *call, const char *format, ...);

/* Report that @word is no known @what, with the nearest of @names (ended by NULL). Returns EXIT_USAGE. */
int unknown_word(const char *what, const char *word, const char *const *names);
int unknown_command(scope *s, const struct command *parent, const char *word);

/* Find the command that @words name and read its arguments. Follows -C. Returns an exit code. */
int call_parse(struct call *call, const char *const *words);

#define COMMAND(function, ...) int function(const struct call *call);
#define PARENT(...)
#include "commands.def"
#undef COMMAND
#undef PARENT

#endif
