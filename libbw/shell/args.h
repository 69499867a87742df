/* A program's options and operands, read the way the program reads them. */
#ifndef BW_SHELL_ARGS_H
#define BW_SHELL_ARGS_H

#include "shell/flow.h"

/** How a row of the catalogue recognises a command. Lists are separated by spaces. */
struct command_spec {
	const char *programs;
	/* The operands that must come first, such as "pr create|new". NULL for none. */
	const char *verb;
	const char *value_options; /* The options that take a value. */
	const char *dir_options;   /* Those of them that name where the program works. */
	const char *noop_options;  /* Options with which it does not do the thing. */
	bool single_dash_long;     /* `-abc` is one option, not three. */
};

struct option {
	const char *name;
	const struct sh_word *value; /* NULL for a flag. */
};

struct args {
	VEC(struct option) options;
	sh_words operands; /* After the verb. */
	const char *verb;  /* Its last word. */
	size_t verb_end;   /* The index of the first word after it. */
	size_t stop;       /* With ARGS_PREFIX, the index of the first operand after the verb. */
	bool unsure;       /* No match, but a variable stands where the verb would. */
};

enum { ARGS_ALL, ARGS_PREFIX /* What follows the first operand belongs to another program. */ };

/** Whether @p words, whose program is called @p program, have this spec. */
bool args_match(struct args *out, scope *s, const struct command_spec *spec, const char *program,
                sh_words words, int mode);

/** Whether one of @p names is given, and not switched off again by `=false` or `--no-`. */
bool args_flag(const struct args *args, const char *names);
/** The last value given to one of @p names, or NULL. */
const struct sh_word *args_value(const struct args *args, const char *names);
/** Whether the spec's no-op options, or a request for help, are given. */
bool args_is_noop(const struct args *args, const struct command_spec *spec);
/** @p dir after the spec's directory options. */
const char *args_dir(scope *s, const struct args *args, const struct command_spec *spec, const char *dir);

/* options.c */
/** Whether @p text is the word @p pattern, in which `*` stands for any text. */
bool word_fits(const char *pattern, const char *text);
/** Whether the command of these @p words has one of @p options. */
bool texts_have_any(scope *s, strs words, strs options);

sh_words words_from(sh_words words, size_t first);
strs words_texts(scope *s, sh_words words);
/** The last value that these NAME=value words give to a variable, or NULL. */
const struct sh_word *words_variable(scope *s, sh_words variables, const char *name);
/** The text of an optional word. */
const char *word_text(const struct sh_word *word);
/** Whether the word's value is not in its text. NULL is known. */
bool word_unknown(const struct sh_word *word);

#endif
