/* Redirections and here-documents. */
#include "shell/parser.h"

#include <ctype.h>

/* Longer operators come before their prefixes. */
static const struct {
	const char *text;
	int kind;
} operators[] = {
	{ "<<<", SH_TEXT },  { "<<-", SH_TEXT },   { "<<", SH_TEXT },   { "<&", SH_COPIES },
	{ "<>", SH_WRITES }, { "<", SH_READS },    { ">>", SH_WRITES }, { ">|", SH_WRITES },
	{ ">&", SH_COPIES }, { "&>>", SH_WRITES }, { "&>", SH_WRITES }, { ">", SH_WRITES },
};

/* Past the `2` of `2>` or the `{name}` of `{name}>`. */
static const char *after_descriptor(const char *start)
{
	const char *at = start + strspn(start, "0123456789");

	if (*start == '{') {
		for (at++; isalnum((unsigned char)*at) || *at == '_'; at++)
			;
		at = *at == '}' ? at + 1 : start;
	}
	return *at == '<' || *at == '>' ? at : start;
}

static void read_target(struct sh_parser *p, struct sh_redirect *redirect, const char *operator)
{
	sh_skip_blanks(p);
	if (!sh_at_word(p))
		sh_give_up(p, "a redirection has no target");
	redirect->word = sh_read_word(p);
	const char *target = redirect->word.text;

	/* `>&name` writes a file, unless the name is a descriptor. */
	if (str_eq(operator, ">&") && target[strspn(target, "0123456789-")])
		redirect->kind = SH_WRITES;
	if (str_among(operator, "<< <<-"))
		PUSH(p->s, p->waiting, (struct sh_heredoc){ redirect, operator[2] == '-' });
}

bool sh_read_redirect(struct sh_parser *p, struct sh_node *node)
{
	const char *start = p->at;

	p->at = after_descriptor(start);
	if (!p->stuck && *p->at && strchr("<>&", *p->at) && p->at[1] != '(') {
		EACH_ROW(row, operators) {
			if (!sh_take(p, row->text))
				continue;
			struct sh_redirect *redirect = NEW(p->s, struct sh_redirect);

			redirect->kind = row->kind;
			read_target(p, redirect, row->text);
			PUSH(p->s, node->redirects, redirect);
			return true;
		}
	}
	p->at = start;
	return false;
}

/* Add one line to @p body. Unless the document is literal, a backslash at its end joins it to the next. */
static void read_line(struct sh_parser *p, buf *body, bool literal)
{
	while (*p->at && *p->at != '\n') {
		size_t len = !literal && *p->at == '\\' && p->at[1] ? 2 : 1;

		if (len == 1 || p->at[1] != '\n')
			buf_add(p->s, body, p->at, len);
		p->at += len;
	}
	p->at += *p->at == '\n';
}

static void read_document(struct sh_parser *p, const struct sh_heredoc *document)
{
	struct sh_word *word = &document->redirect->word;
	buf body = { 0 };

	/* bash 5.2 rewrites a substitution before it runs it, and may garble one with a here-document. */
	p->tree->fallible += p->in_substitution;
	buf_reserve(p->s, &body, 0);
	while (*p->at) {
		size_t line = body.len;

		p->at += document->strip_tabs ? strspn(p->at, "\t") : 0;
		const char *start = p->at;

		read_line(p, &body, word->quoted);
		size_t same = 0;

		while (word->text[same] && word->text[same] == body.at[line + same])
			same++;
		const char *rest = word->text[same] ? NULL : body.at + line + same;
		/* Inside $(...), bash also accepts the parenthesis on the delimiter's line. */
		bool closes = rest && p->in_substitution && rest[strspn(rest, " \t")] == ')' &&
		              strncmp(start, word->text, same) == 0;

		if (closes)
			p->at = start + same;
		if (closes || (rest && !*rest)) {
			body.at[body.len = line] = '\0';
			break;
		}
		buf_char(p->s, &body, '\n');
	}
	*word = word->quoted ? (struct sh_word){ body.at, .quoted = true } : sh_expand_document(p, body.at);
}

bool sh_take_newline(struct sh_parser *p)
{
	if (!sh_take(p, "\n"))
		return false;
	EACH(document, p->waiting)
		read_document(p, document);
	p->waiting.len = 0;
	return true;
}
