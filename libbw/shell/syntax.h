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
	bool substitutes; /* It has a $(...) or backquotes that is sure to run, and to run as typed. */
	sh_nodes *inner;  /* See sh_inner(). */
};
typedef VEC(struct sh_word) sh_words;

/** The substitutions that run when @p word is expanded. */
static inline sh_nodes sh_inner(const struct sh_word *word)
{
	return word->inner ? *word->inner : (sh_nodes){ 0 };
}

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

/** How much the reader of a line cares about a command, from most to least. */
enum sh_weight { SH_MATTERS, SH_MAY_WRITE, SH_READS_ONLY };

struct sh_node {
	enum sh_kind kind;
	enum sh_weight weight;
	bool background, after_or, negated;
	bool fragile; /* If an expansion on its line fails, bash drops that line and goes on with the next. */
	sh_nodes parts;
	sh_words words;
	sh_words assignments;
	sh_redirects redirects;
	const char *source; /* Of a simple command, as typed; not NUL-terminated. */
	size_t source_len;
};

/** What keeps the memory for a huge line small. All zero for no bound. */
struct sh_bounds {
	size_t most_held; /* Reading stops once the scope holds this much. */
	/* Given a simple command, or the redirections of a compound one. */
	enum sh_weight (*weigh)(const struct sh_node *node, void *arg);
	void *arg;
};

struct sh_tree {
	struct sh_node *root;
	const char *problem; /* What was not understood. The tree holds all that was. */
	bool too_deep, too_large;
	bool thinned; /* It lacks some commands that do not matter. */

	/* The rest is the parser's own. */
	size_t fallible; /* How many expansions may fail. */
	struct sh_bounds bounds;
	strs functions;
	int in_functions;
	struct sh_pool {
		char *at;
		size_t left;
	} pool; /* Room for the text of short words. */
};

/** @param depth How many shells this text is already nested in. */
struct sh_tree sh_parse(scope *s, const char *text, size_t len, int depth, struct sh_bounds bounds);

#endif
