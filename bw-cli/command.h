/* What a command is. Help, argument parsing and `bw help --json` all come from these declarations. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/str.h"

#include <bw/bw.h>

#define AUTO(fn) __attribute__((cleanup(fn)))

enum {
	EXIT_OK = 0,
	EXIT_USAGE = 1, /* Also: not in a repository. */
	EXIT_NO = 2,    /* The answer is no, or there is none. */
	EXIT_ASK = 3,
	EXIT_SIGNAL = 128 /* Plus the signal's number. */
};

enum { MAX_OPTIONS = 24, ANY_NUMBER = -1 };

struct option_spec {
	const char *name;  /* Without its dashes. */
	const char *value; /* What help calls its value, or NULL if it takes none. */
	const char *help;
	char letter;
	bool repeats; /* Each value counts; read them with option_list(). */
};

struct call;

struct command {
	const char *name;
	const char *summary;
	const char *usage;                        /* What follows the name; one form to a line. */
	const char *help;                         /* Paragraphs, which are folded when shown. */
	const struct option_spec *options;        /* Ended by { 0 }. */
	const struct command *const *subcommands; /* Ended by NULL. */
	int min_args, max_args;
	bool json;       /* Takes --json. */
	bool needs_repo; /* Gets call->repo, or does not run. */
	bool takes_repo; /* Gets call->repo if there is one. */
	bool wraps;      /* Its operands are another command line, so options end at the first of them. */
	int (*run)(const struct call *call); /* Returns the exit code. */
};

/* Lists for `options` and `subcommands`, with their ends. */
#define OPTIONS(...) ((const struct option_spec[]){ __VA_ARGS__, { 0 } })
#define COMMANDS(...) ((const struct command *const[]){ __VA_ARGS__, NULL })

struct call {
	scope *s; /* Lives as long as the command. */
	const struct command *command;
	char name[64];           /* As typed after `bw`, such as "task new". */
	const char *const *args; /* The operands, ended by NULL. */
	int arg_count;
	bool json, help, version;
	bw_repo *repo;
	const char *values[MAX_OPTIONS];
	const char **lists[MAX_OPTIONS];
};

/* The option's value, "" if it was given and takes none, or NULL if it was not given. */
const char *option(const struct call *call, const char *name);

/* The values of an option that repeats, in order and ended by NULL; NULL if it was not given. */
const char *const *option_list(const struct call *call, const char *name);

/* Report a mistake in the arguments, with the command's usage. Returns EXIT_USAGE. */
__attribute__((format(printf, 2, 3))) int usage_error(const struct call *call, const char *format, ...);

/* Report that @word is no known @what, with the nearest of @names (ended by NULL). Returns EXIT_USAGE. */
int unknown_word(const char *what, const char *word, const char *const *names);

/* Find the command that @argv names and read its arguments. Follows -C. Returns an exit code. */
int call_parse(struct call *call, int argc, char **argv);

/* Release what call_parse() kept of the options. */
void call_forget_options(struct call *call);

/* Step from call->command to its subcommand @word; from no command, to a top-level one. */
int call_descend(struct call *call, const char *word);

/* Every option that @command takes, its own first. @all has room for MAX_OPTIONS. Returns how many. */
size_t command_options(const struct option_spec **all, const struct command *command);

struct command_group {
	const char *title;
	const struct command *const *commands; /* Ended by NULL. */
};

/* Ended by { 0 }. */
extern const struct command_group command_groups[];

#endif
