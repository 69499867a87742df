/*
 * The grammar of `bw`, and the one reader of its arguments. The CLI and the guard both use them, so the guard
 * cannot take a line for another command than the one that runs. The table is bw-cli/commands.def.
 */
#ifndef BW_BASE_GRAMMAR_H
#define BW_BASE_GRAMMAR_H

#include "base/str.h"

struct option_spec {
	const char *name;  /* Without its dashes. */
	const char *value; /* What help calls its value, or NULL if it takes none. */
	const char *help;
	char letter;
	bool repeats;     /* Each value counts. */
	bool person_only; /* With it, the command is the person's. */
};

enum who_may_run { PERSON, PERSON_IF_OPERANDS, ANYONE };
enum { ANY_NUMBER = -1 };
enum {
	TAKES_JSON = 1,
	NEEDS_REPO = 2, /* It gets the repository, or does not run. */
	TAKES_REPO = 4, /* It gets the repository if there is one. */
	WRAPS = 8       /* Its operands are another command line, so options end at the first of them. */
};

struct call;

struct command {
	const char *name; /* In full, such as "task new". */
	enum who_may_run who;
	int min_args, max_args;
	unsigned flags;
	const struct option_spec *options; /* Ended by { 0 }. */
	const char *open_operand;          /* With this as its first operand, anyone may run it. */

	/* The library's copy of the table leaves these out. */
	const char *heading; /* It starts this section of the help. */
	const char *summary;
	const char *usage;                   /* What follows the name; one form to a line. */
	const char *help;                    /* Paragraphs, which are folded when shown. */
	int (*run)(const struct call *call); /* Returns the exit code. */
};

/** The first row is `bw` itself, named "". A subcommand comes after its parent. Ended by { 0 }. */
extern const struct command command_table[];

typedef VEC(const struct command *) command_list;
typedef VEC(const struct option_spec *) option_specs;

command_list command_subcommands(scope *s, const struct command *parent);
/** NULL if there is none that is called @p word. */
const struct command *command_subcommand(scope *s, const struct command *parent, const char *word);
/** The last word of its name. */
const char *command_word(const struct command *command);
/** Every option that it takes, its own first. */
option_specs command_options(scope *s, const struct command *command);

struct given_option {
	const struct option_spec *spec;
	const char *value; /* "" if it takes none. */
};

struct command_line {
	const struct command *command;
	VEC(struct given_option) options;
	strs operands;

	struct mistake {
		enum { NO_MISTAKE, UNKNOWN_COMMAND, UNKNOWN_OPTION, MISSING_VALUE, UNWANTED_VALUE } kind;
		const struct command *command; /* As far as it was known there. */
		const char *word;
	} mistake; /* The first. Reading goes on after a bad option. */
};

/** Read the @p words that follow `bw`, which end in NULL, by the rules of getopt_long(). */
struct command_line command_line_read(scope *s, const struct command *table, const char *const *words);
/** The last value of an option, "" if it takes none, or NULL if it is not given. */
const char *command_line_option(const struct command_line *line, const char *name);

#endif
