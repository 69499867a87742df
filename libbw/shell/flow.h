/* A line as the simple commands that it may run, in order, with what is certain about each. */
#ifndef BW_SHELL_FLOW_H
#define BW_SHELL_FLOW_H

#include "shell/syntax.h"

/** Why a line that exits 0 does not prove that a command ran and succeeded. */
enum sh_exit_masking {
	SH_DECIDES, /* It does prove it. */
	SH_PIPED,
	SH_FOLLOWED,
	SH_EXCUSED,
	SH_CONDITIONAL,
	SH_NEGATED,
	SH_SUBSTITUTED,
	SH_DETACHED,
	SH_BYPASSED,
	SH_UNREPORTED
};

struct sh_place {
	const char *dir; /* Relative to where the line starts, or absolute, or from "~". NULL if unknown. */
	enum sh_exit_masking exit_masking;
	bool background;  /* It may outlive the line. */
	bool repeated;    /* It may run any number of times. */
	bool conditional; /* It stands under an `if`, a `case`, a test or `||`. */
	bool fed;         /* Its input is a pipe. */
};

struct sh_command {
	const struct sh_node *node; /* Of a compound command, only the redirections are left to read. */
	struct sh_place place;
};

struct sh_line {
	VEC(struct sh_command) commands;
	const char *problem;
	bool too_deep, too_large, thinned; /* As in struct sh_tree. One that is too large has no commands. */
};

/** Read @p text as if it stood at @p place, inside @p depth shells. */
struct sh_line sh_read(scope *s, const char *text, size_t len, struct sh_place place, int depth,
                       struct sh_bounds bounds);

/** Completes "its exit code is hidden because ...". */
const char *sh_masking_text(enum sh_exit_masking exit_masking);

#endif
