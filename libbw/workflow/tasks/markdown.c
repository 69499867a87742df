#include "workflow/tasks/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <ctype.h>
#include <pthread.h>

/* cmark's tree is up to 150 times its text, so it is given this many bytes at a time. */
enum { WINDOW = 64 << 10 };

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

/* Of the colour code at @p text, as pasted from a terminal; 0 if there is none. */
static size_t colour_length(const char *text)
{
	size_t len = str_starts(text, "\033[") ? 2 + strspn(text + 2, "0123456789;") : 0;

	return len && (text[len] == 'm' || text[len] == 'K') ? len + 1 : 0;
}

static void split_lines(scope *s, struct markdown *md)
{
	for (size_t at = str_starts(md->text, "\xEF\xBB\xBF") ? 3 : 0; at < md->len;) {
		size_t end = at + strcspn(md->text + at, "\r\n"),
		       ending = str_starts(md->text + end, "\r\n") ? 2 : 1;

		if (!md->lines.len && end < md->len)
			md->eol = str_part(s, md->text + end, ending);
		while (colour_length(md->bytes + at))
			at += colour_length(md->bytes + at);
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
	char *text = str_part(s, bytes, len);

	for (char *at = text; *at; at++)
		memset(at, ' ', at[0] == '\xC2' && at[1] == '\xA0' ? 2 : colour_length(at));
	*out = (struct markdown){ str_part(s, bytes, len), text, len, "\n" };
	split_lines(s, out);
	out->body = after_front_matter(out);
}

/* Indentation counts characters, so here a no-break space is one space, and a colour code is none. */
static void add_line(scope *s, struct markdown *md, buf *source, size_t line)
{
	const struct span *span = &md->lines.at[line];

	for (size_t at = span->from; at < span->to && at - span->from < WINDOW; at++)
		if (md->text[at] == md->bytes[at] || md->bytes[at] == '\xC2')
			buf_char(s, source, md->text[at]);
	buf_char(s, source, '\n');
	PUSH(s, md->parsed, line);
}

/* About @p room bytes from *@p line on, which moves past them. @p header is that of a table which goes on. */
static cmark_node *parse_window(scope *s, struct markdown *md, size_t *line, size_t room, struct span header)
{
	static pthread_once_t registered = PTHREAD_ONCE_INIT;
	struct parse *parse = scope_hold(s, sizeof(*parse), drop_parse);
	buf source = { 0 };

	memset(&md->parsed, 0, sizeof(md->parsed));
	if (header.to) {
		add_line(s, md, &source, header.from);
		add_line(s, md, &source, header.to);
		room += source.len;
	}
	for (size_t filled = 0; *line < md->lines.len && source.len < room; ++*line) {
		if (*line >= filled) {
			filled = next_filled(md, *line);
			*line = filled > *line && splits_table(md, filled) ? filled : *line;
		}
		add_line(s, md, &source, *line);
	}
	pthread_once(&registered, cmark_gfm_core_extensions_ensure_registered);
	parse->parser = cmark_parser_new(CMARK_OPT_SOURCEPOS);
	cmark_parser_attach_syntax_extension(parse->parser, cmark_find_syntax_extension("table"));
	cmark_parser_feed(parse->parser, buf_text(&source), source.len);
	return parse->root = cmark_parser_finish(parse->parser);
}

static size_t line_at(const struct markdown *md, int number)
{
	size_t index = number > 0 ? (size_t)number - 1 : 0;

	return md->parsed.at[index < md->parsed.len ? index : md->parsed.len - 1];
}

/* A window may end inside its last block, item or row, so the next window starts with that. */
void markdown_each_block(struct markdown *md, scope *scratch, block_reader *read, void *arg)
{
	uint64_t mark = scope_mark(scratch);
	struct span header = { 0 };
	bool continued = false;

	for (size_t line = md->body, room = WINDOW; line < md->lines.len; scope_rewind(scratch, mark)) {
		size_t end = line;
		cmark_node *root = parse_window(scratch, md, &end, room, header);
		cmark_node *last = end < md->lines.len ? cmark_node_last_child(root) : NULL;
		cmark_node *row = cmark_node_next(cmark_node_first_child(last));
		bool table = row && markdown_is(last, "table"),
		     parted = table || (row && markdown_is(last, "list"));
		cmark_node *unfinished = parted ? cmark_node_last_child(last) : last;

		if (unfinished && markdown_first_line(md, unfinished) > line) {
			header = table ? (struct span){ line_at(md, cmark_node_get_start_line(row) - 2),
				                        line_at(md, cmark_node_get_start_line(row) - 1) }
			               : (struct span){ 0 };
			end = markdown_first_line(md, unfinished);
			cmark_node_free(unfinished);
		} else if (markdown_is(last, "code_block") || markdown_is(last, "html_block")) {
			room *= 2;
			continue;
		}
		EACH_BELOW(block, root)
			read(arg, block, continued && !cmark_node_previous(block));
		line = end, room = WINDOW, continued = parted;
	}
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
	size_t len = 0;

	EACH(c, text)
		if (!isblank((unsigned char)*c) || (len && c[1] && !isblank((unsigned char)c[1])))
			text.at[len++] = isblank((unsigned char)*c) ? ' ' : *c;
	return str_part(s, buf_text(&text), len);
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
