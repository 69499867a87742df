/* What a command does to the exit code, as far as its text shows. */
#ifndef BW_SHELL_STATUS_H
#define BW_SHELL_STATUS_H

#include "shell/syntax.h"

struct sh_function {
	const char *name;
	const struct sh_node *body;
	bool certain; /* It hides the program of the same name for sure. */
	bool called, running;
	bool leaves; /* It may exit the shell with 0. */
};
typedef VEC(struct sh_function *) sh_functions;

enum sh_ending { SH_MAY_SUCCEED, SH_FAILS, SH_EXITS_FAILING };

/** The latest definition of @p name, or NULL. */
struct sh_function *sh_function_named(const sh_functions *defined, const char *name);
/** The words of a simple command, after any `builtin` or `command`. */
sh_words sh_own_words(const struct sh_node *node);
enum sh_ending sh_ending_of(const sh_functions *defined, const struct sh_node *node);
/** Whether @p next, the rest of a list up to its NULL, exits with the code of the command before it. */
bool sh_hands_on(scope *s, const sh_functions *defined, struct sh_node *const *next);
/** Whether @p node is `name=$(...)`, whose exit code is that of the substitution. */
bool sh_only_captures(const struct sh_node *node);

#endif
