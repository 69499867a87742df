/* What the two halves of the parser share: grammar.c reads commands and words.c reads words. */
#ifndef BW_SHELL_PARSER_H
#define BW_SHELL_PARSER_H

#include "shell/syntax.h"

struct sh_heredoc {
	struct sh_redirect *redirect; /* Its word is the delimiter until the body is read. */
	bool strip_tabs;
};
typedef VEC(struct sh_heredoc) sh_heredocs;

struct sh_parser {
	scope *s;
	const char *at; /* In text that ends at its first NUL. */
	int depth;
	bool in_substitution;
	bool stuck; /* Every rule returns, so that the top level can step past the trouble. */
	sh_heredocs waiting;
	struct sh_tree *tree;
};

/* grammar.c */
/** Read @p text on its own, as the inside of backquotes is. */
struct sh_node *sh_parse_text(const struct sh_parser *outer, const char *text);
/** Read the commands after `$(`, and the closing parenthesis. */
struct sh_node *sh_parse_substitution(struct sh_parser *p);

/* cursor.c */
/** Note a problem and read on. */
void sh_doubt(struct sh_parser *p, const char *problem);
void sh_give_up(struct sh_parser *p, const char *problem);
/** Go one level deeper; false at the limit. Pair a success with p->depth--. */
bool sh_descend(struct sh_parser *p);
/** Pass over @p text, and any line continuations inside it, if it comes next. */
bool sh_take(struct sh_parser *p, const char *text);
/** Pass over spaces, continuations and a comment. */
void sh_skip_blanks(struct sh_parser *p);
bool sh_ends_word(char c);

/* thinning.c */
struct sh_mark {
	uint64_t allocations;
	struct sh_pool pool;
	const char *problem;
	size_t documents;
};
/** False, and stuck, once the line has taken all the memory that it may. */
bool sh_has_room(struct sh_parser *p);
/** The text of a finished word. This may release @p text. */
const char *sh_keep_text(struct sh_parser *p, buf *text);
/** @p node, which is complete, with its weight. */
struct sh_node *sh_weighed(struct sh_parser *p, struct sh_node *node);
struct sh_mark sh_mark(const struct sh_parser *p);
/** Forget what was read since @p mark, if that can be done. */
bool sh_give_back(struct sh_parser *p, struct sh_mark mark);
/** Add @p part, read since @p mark, to a list, chain or pipeline, unless an earlier part stands for it. */
void sh_add_part(struct sh_parser *p, struct sh_node *node, struct sh_node *part, struct sh_mark mark);

/* words.c */
void sh_add_inner(scope *s, struct sh_word *word, sh_nodes substitutions);
bool sh_at_word(const struct sh_parser *p);
struct sh_word sh_read_word(struct sh_parser *p);
/** If `((` here opens arithmetic, not two subshells, read through its `))` into @p word. */
bool sh_read_arithmetic(struct sh_parser *p, struct sh_word *word);
/** The body of a here-document whose delimiter is not quoted. */
struct sh_word sh_expand_document(const struct sh_parser *outer, const char *body);

/* redirects.c */
/** Read a redirection into @p node if one comes next. */
bool sh_read_redirect(struct sh_parser *p, struct sh_node *node);
/** Pass over a newline, and the here-documents that were waiting for it. */
bool sh_take_newline(struct sh_parser *p);

#endif
