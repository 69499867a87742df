/* A Markdown file as its bytes, its lines and cmark-gfm's tree, so that an edit can keep every other byte. */
#ifndef BW_WORKFLOW_MARKDOWN_H
#define BW_WORKFLOW_MARKDOWN_H

#include "base/str.h"

#include <cmark-gfm.h>

struct span {
	uint32_t from, to;
};

struct markdown {
	const char *bytes; /* As saved. */
	const char *text;  /* As read: the same, with spaces for each no-break space and colour code. */
	size_t len;
	const char *eol;
	VEC(struct span) lines; /* Without their endings. */
	size_t body;            /* The first line after any front matter. */
	VEC(size_t) parsed;     /* For each line that cmark is looking at, its index in `lines`. */
};

/** @param continued It is the rest of the list or table that came before. */
typedef void block_reader(void *arg, cmark_node *block, bool continued);

void markdown_read(struct markdown *out, scope *s, const char *bytes, size_t len);
/** Hand over the outermost blocks in order. What @p read takes from @p scratch does not last. */
void markdown_each_block(struct markdown *md, scope *scratch, block_reader *read, void *arg);
size_t markdown_first_line(const struct markdown *md, cmark_node *node);
/** The last line before @p end that is not blank. */
size_t markdown_line_before(const struct markdown *md, size_t end);
size_t markdown_last_line(const struct markdown *md, cmark_node *node);
/** What a reader sees of a paragraph, heading or cell, on one line. Code keeps its backquotes. */
const char *markdown_plain(scope *s, cmark_node *node);
/** The same for one line, read as if it stood alone. */
const char *markdown_plain_line(scope *s, const struct markdown *md, size_t line);
/** Where a line's words start, after any bullet, number or `#`. */
size_t markdown_content(const struct markdown *md, size_t line);
bool markdown_is(cmark_node *node, const char *type);
/** One line of text, written so that it reads back as that text wherever it stands. */
const char *markdown_escape(scope *s, const char *text);
/** @p markdown, fit for a cell of a table. */
const char *markdown_cell(scope *s, const char *markdown);

#define EACH_BELOW(child, node)                                                                              \
	for (cmark_node *child = cmark_node_first_child(node); child; child = cmark_node_next(child))

#endif
