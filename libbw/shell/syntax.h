/* The syntax tree of a bash command line. Nothing is ever evaluated. */
#ifndef BW_SHELL_SYNTAX_H
#define BW_SHELL_SYNTAX_H

#include "base/str.h"

enum { SH_LONGEST = 1 << 20, SH_DEEPEST = 64 };

struct sh_node;
typedef VEC(struct sh_node *) sh_nodes;

struct sh_word {
	const char *text; /* Without its quotes. An expansion stays as it was typed. */
	bool dynamic;     /* Its value depends on a variable, a substitution or braces. */
	bool glob;        /* It has an unquoted wildcard. */
	bool quoted;
	bool home;        /* It starts with an unquoted ~. */
	sh_nodes inner;   /* The substitutions that run when it is expanded. */
	bool substitutes; /* It has a $(...) or backquotes that is sure to run, and to run as typed. */
};
typedef VEC(struct sh_word) sh_words;

struct sh_redirect {
	enum { SH_READS, SH_WRITES, SH_COPIES, SH_TEXT } kind;
	struct sh_word word; /* The path, the descriptor, or the text of a here-document. */
};
typedef VEC(struct sh_redirect *) sh_redirects;

enum sh_kind {
	SH_SIMPLE,
	SH_LIST,     /* Parts joined by `;`, `&` or a newline. */
	SH_CHAIN,    /* Parts joined by `&&` or `||`. */
	SH_PIPELINE, /* Also a single negated command. */
	SH_SUBSHELL,
	SH_GROUP,
	SH_BRANCH, /* `if` or `case`: any of the parts may run. */
	SH_LOOP,
	SH_FUNCTION, /* Its name is the only word and its body the only part. */
	SH_TEST      /* `[[ ]]` or `(( ))`. */
};

struct sh_node {
	enum sh_kind kind;
	bool background, after_or, negated;
	bool fragile; /* If an expansion on its line fails, bash drops that line and goes on with the next. */
	sh_nodes parts;
	sh_words words;
	sh_words assignments;
	sh_redirects redirects;
	const char *source; /* Of a simple command, as typed; not NUL-terminated. */
	size_t source_len;
};

struct sh_tree {
	struct sh_node *root;
	const char *problem; /* What was not understood. The tree holds all that was. */
	bool too_deep;
	size_t fallible; /* How many expansions may fail. */
};

/** @param depth How many shells this text is already nested in. */
struct sh_tree sh_parse(scope *s, const char *text, size_t len, int depth);

#endif
