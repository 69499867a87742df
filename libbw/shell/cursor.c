/* The parser's place in the text, its depth, and the first problem that it met. */
#include "shell/parser.h"

void sh_doubt(struct sh_parser *p, const char *problem)
{
	p->tree->problem = str_or(p->tree->problem, problem);
}

void sh_give_up(struct sh_parser *p, const char *problem)
{
	sh_doubt(p, problem);
	p->stuck = true;
}

bool sh_descend(struct sh_parser *p)
{
	if (p->depth > SH_DEEPEST || p->tree->too_deep) {
		p->tree->too_deep = true;
		sh_give_up(p, "it nests too deeply");
		return false;
	}
	if (!sh_has_room(p))
		return false;
	p->depth++;
	return true;
}

bool sh_take(struct sh_parser *p, const char *text)
{
	const char *at = p->at;

	for (const char *c = text; *c; c++, at++) {
		while (c > text && at[0] == '\\' && at[1] == '\n')
			at += 2;
		if (*at != *c)
			return false;
	}
	p->at = at;
	return true;
}

void sh_skip_blanks(struct sh_parser *p)
{
	while (sh_take(p, " ") || sh_take(p, "\t") || (p->at[0] == '\\' && p->at[1] == '\n' && (p->at += 2)))
		;
	if (*p->at == '#')
		p->at += strcspn(p->at, "\n");
}

bool sh_ends_word(char c)
{
	return !c || strchr(" \t\n;&|()<>", c);
}
