#include "workflow/tasks/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <ctype.h>
#include <pthread.h>

struct parse {
	cmark_parser *parser;
	cmark_node *root;
};

static void drop_parse(void *held)
{
	struct parse *parse = held;

	if (parse->root)
		cmark_node_free(parse->root);
	if (parse->parser)
		cmark_parser_free(parse->parser);
}

static void split_lines(scope *s, struct markdown *md)
{
	for (size_t at = str_starts(md->text, "\xEF\xBB\xBF") ? 3 : 0; at < md->len;) {
		size_t end = at + strcspn(md->text + at, "\r\n"),
		       ending = str_starts(md->text + end, "\r\n") ? 2 : 1;

		if (!md->lines.len && end < md->len)
			md->eol = str_part(s, md->text + end, ending);
		PUSH(s, md->lines, (struct span){ at, end });
		at = end + ending;
	}
}

/* Whether the line holds nothing but these characters. */
static bool made_of(const struct markdown *md, size_t line, const char *characters)
{
	const struct span *span = &md->lines.at[line];

	return span->from + strspn(md->text + span->from, characters) >= span->to;
}

static size_t next_filled(const struct markdown *md, size_t line)
{
	while (line < md->lines.len && made_of(md, line, " \t"))
		line++;
	return line;
}

static bool line_starts_with(const struct markdown *md, size_t line, const char *text)
{
	return line < md->lines.len && str_starts(md->text + md->lines.at[line].from, text);
}

static size_t after_front_matter(const struct markdown *md)
{
	size_t first = next_filled(md, 0);

	for (size_t line = first + 1;
	     line_starts_with(md, first, "---") && line < md->lines.len && !line_starts_with(md, line, "## ");
	     line++)
		if (line_starts_with(md, line, "---"))
			return line + 1;
	return 0;
}

/* A blank line between two rows would end the table, which is not what its writer meant. */
static bool splits_table(const struct markdown *md, size_t next)
{
	size_t after = next_filled(md, next + 1);

	return md->parsed.len && line_starts_with(md, LAST(md->parsed), "|") &&
	       line_starts_with(md, next, "|") &&
	       !(line_starts_with(md, after, "|") && made_of(md, after, "|-: \t"));
}

void markdown_read(struct markdown *out, scope *s, const char *bytes, size_t len)
{
	static pthread_once_t registered = PTHREAD_ONCE_INIT;
	struct parse *parse = scope_hold(s, sizeof(*parse), drop_parse);
	buf source = { 0 };
	char *text = str_part(s, bytes, len);

	for (char *at = text; *at; at++)
		if (at[0] == '\xC2' && at[1] == '\xA0')
			at[0] = at[1] = ' ';
	*out = (struct markdown){ bytes, text, len, "\n" };
	split_lines(s, out);
	for (size_t line = after_front_matter(out), filled = 0; line < out->lines.len; line++) {
		if (line >= filled) {
			filled = next_filled(out, line);
			line = filled > line && splits_table(out, filled) ? filled : line;
		}
		/* Indentation counts characters, so here a no-break space is one space. */
		for (size_t at = out->lines.at[line].from; at < out->lines.at[line].to;
		     at += 1 + (text[at] != bytes[at]))
			buf_char(s, &source, text[at]);
		buf_char(s, &source, '\n');
		PUSH(s, out->parsed, line);
	}
	pthread_once(&registered, cmark_gfm_core_extensions_ensure_registered);
	parse->parser = cmark_parser_new(CMARK_OPT_SOURCEPOS);
	cmark_parser_attach_syntax_extension(parse->parser, cmark_find_syntax_extension("table"));
	cmark_parser_feed(parse->parser, buf_text(&source), source.len);
	out->root = parse->root = cmark_parser_finish(parse->parser);
}

static size_t line_at(const struct markdown *md, int number)
{
	size_t index = number > 0 ? (size_t)number - 1 : 0;

	return md->parsed.at[index < md->parsed.len ? index : md->parsed.len - 1];
}

size_t markdown_first_line(const struct markdown *md, cmark_node *node)
{
	return line_at(md, cmark_node_get_start_line(node));
}

size_t markdown_line_before(const struct markdown *md, size_t end)
{
	while (end > 1 && made_of(md, end - 1, " \t"))
		end--;
	return end - 1;
}

size_t markdown_last_line(const struct markdown *md, cmark_node *node)
{
	size_t first = markdown_first_line(md, node);
	size_t last = markdown_line_before(md, line_at(md, cmark_node_get_end_line(node)) + 1);

	return last > first ? last : first;
}

/* Without recursion, since inline markup nests without limit. */
static cmark_node *next_below(cmark_node *node, cmark_node *top)
{
	if (cmark_node_first_child(node))
		return cmark_node_first_child(node);
	while (node != top && !cmark_node_next(node))
		node = cmark_node_parent(node);
	return node == top ? NULL : cmark_node_next(node);
}

const char *markdown_plain(scope *s, cmark_node *node)
{
	buf text = { 0 };

	for (cmark_node *part = node; part; part = next_below(part, node)) {
		cmark_node_type type = cmark_node_get_type(part);
		const char *literal = str_or(cmark_node_get_literal(part), "");

		if (type == CMARK_NODE_CODE)
			buf_fmt(s, &text, "`%s`", literal);
		else if (type == CMARK_NODE_TEXT ||
		         (type == CMARK_NODE_HTML_INLINE && !str_starts(literal, "<!--")))
			buf_str(s, &text, literal);
		else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK ||
		         type == CMARK_NODE_PARAGRAPH)
			buf_char(s, &text, ' ');
	}
	strs words = strs_split(s, buf_text(&text), " \t");

	return strs_join(s, &words, " ");
}

const char *markdown_plain_line(scope *s, const struct markdown *md, size_t line)
{
	struct parse *parse = scope_hold(s, sizeof(*parse), drop_parse);
	struct span at = { markdown_content(md, line), md->lines.at[line].to };

	parse->root = cmark_parse_document(md->text + at.from, at.to - at.from, CMARK_OPT_DEFAULT);

	const char *plain = markdown_plain(s, parse->root);

	scope_release(s, parse);
	return plain;
}

size_t markdown_content(const struct markdown *md, size_t line)
{
	const char *at = md->text + md->lines.at[line].from;

	at += strspn(at, " \t");

	size_t digits = strspn(at, "0123456789");
	size_t marker = digits ? digits + (at[digits] == '.' || at[digits] == ')') : strspn(at, "#-*+");

	if (marker > digits && (at[marker] == ' ' || at[marker] == '\t'))
		at += marker + strspn(at + marker, " \t");
	return (size_t)(at - md->text);
}

bool markdown_is(cmark_node *node, const char *type)
{
	return node && str_eq(cmark_node_get_type_string(node), type);
}

const char *markdown_escape(scope *s, const char *text)
{
	size_t digits = strspn(text, "0123456789");
	bool code = false;
	buf out = { 0 };

	for (const char *at = text; *at; at++) {
		bool in_word = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
		bool opens_block = (at == text && (strchr("#>+-=~<|", *at) || str_starts(at, "```"))) ||
		                   (digits && at == text + digits && strchr(".)", *at) && at[1] == ' ');

		if (*at == '`' && !opens_block)
			code = !code && strchr(at + 1, '`');
		if (opens_block ||
		    (!code && (strchr("\\*[", *at) || (*at == '_' && !in_word) || str_starts(at, "<!") ||
		               (*at == '&' && at[1] != ' ' && strchr(at, ';')))))
			buf_char(s, &out, '\\');
		buf_char(s, &out, *at);
	}
	return buf_text(&out);
}

const char *markdown_cell(scope *s, const char *markdown)
{
	buf out = { 0 };

	for (const char *at = markdown; *at; at++) {
		if (*at == '|' && (at == markdown || at[-1] != '\\'))
			buf_char(s, &out, '\\');
		buf_char(s, &out, *at);
	}
	return buf_text(&out);
}
