/* Commands, by recursive descent. Lists, chains and pipelines are loops, so only nesting uses the stack. */
#include "shell/parser.h"

#include <ctype.h>

static struct sh_node *parse_list(struct sh_parser *p);
static struct sh_node *parse_command(struct sh_parser *p);

static struct sh_node *node_new(struct sh_parser *p, enum sh_kind kind)
{
	struct sh_node *node = NEW(p->s, struct sh_node);

	node->kind = kind;
	return node;
}

/* Says whether it passed a newline. */
static bool skip_lines(struct sh_parser *p)
{
	bool passed = false;

	for (sh_skip_blanks(p); !p->stuck && sh_take_newline(p); sh_skip_blanks(p))
		passed = true;
	return passed;
}

static bool take_operator(struct sh_parser *p, const char *text)
{
	sh_skip_blanks(p);
	return !p->stuck && sh_take(p, text);
}

static bool take_keyword(struct sh_parser *p, const char *keyword)
{
	sh_skip_blanks(p);
	const char *start = p->at;

	if (!p->stuck && sh_take(p, keyword)) {
		while (p->at[0] == '\\' && p->at[1] == '\n')
			p->at += 2;
		if (sh_ends_word(*p->at))
			return true;
	}
	p->at = start;
	return false;
}

static void expect_keyword(struct sh_parser *p, const char *keyword)
{
	skip_lines(p);
	if (!take_keyword(p, keyword) && !p->stuck)
		sh_give_up(p, str_fmt(p->s, "`%s` is missing", keyword));
}

static void expect_parenthesis(struct sh_parser *p)
{
	if (!take_operator(p, ")"))
		sh_give_up(p, "a parenthesis is never closed");
}

static bool at_end_of_list(struct sh_parser *p)
{
	static const char *const closers[] = { "then", "else", "elif", "fi", "do", "done", "esac", "}" };
	const char *start = p->at;
	bool found = p->stuck || !*start || *start == ')' || *start == ';';

	EACH_ROW(closer, closers)
		found = found || take_keyword(p, *closer);
	p->at = start;
	return found;
}

static void read_words(struct sh_parser *p, sh_words *words)
{
	for (sh_skip_blanks(p); sh_at_word(p); sh_skip_blanks(p))
		PUSH(p->s, *words, sh_read_word(p));
}

/* Past the variable's name that starts at @p at, or NULL if none does. */
static const char *after_name(const char *at)
{
	if (!isalpha((unsigned char)*at) && *at != '_')
		return NULL;
	while (isalnum((unsigned char)*at) || *at == '_' || str_starts(at, "\\\n"))
		at += *at == '\\' ? 2 : 1;
	return at;
}

/* Before a command's name, bash reads `a[1 + 1]=x` as one word. */
static bool at_split_subscript(const char *at)
{
	at = after_name(at);
	return at && *at == '[' && at[strcspn(at, "] \t\n;&|<>")] != ']';
}

static bool at_assignment(const char *at)
{
	at = after_name(at);
	if (!at)
		return false;
	if (*at == '[') {
		at += strcspn(at, "] \t\n;&|<>");
		at += *at == ']';
	}
	return at[*at == '+'] == '=';
}

/* The `(a b)` of `name=(a b)`. Its words run their substitutions like any others. */
static void read_array(struct sh_parser *p, struct sh_word *assignment)
{
	for (skip_lines(p); sh_at_word(p); skip_lines(p)) {
		struct sh_word item = sh_read_word(p);

		sh_add_inner(p->s, assignment, sh_inner(&item));
	}
	assignment->dynamic = true;
	expect_parenthesis(p);
}

static struct sh_node *finish_function(struct sh_parser *p, struct sh_node *node)
{
	node->kind = SH_FUNCTION;
	PUSH(p->s, p->tree->functions, node->words.at->text);
	skip_lines(p);
	if (sh_descend(p)) {
		p->tree->in_functions++;
		PUSH(p->s, node->parts, parse_command(p));
		p->tree->in_functions--;
		p->depth--;
	}
	return node;
}

static struct sh_node *parse_simple(struct sh_parser *p)
{
	struct sh_node *node = node_new(p, SH_SIMPLE);

	for (node->source = p->at;; sh_skip_blanks(p)) {
		if (!sh_read_redirect(p, node)) {
			if (!sh_at_word(p))
				break;
			if (!node->words.len && at_split_subscript(p->at))
				sh_doubt(p, "a subscript holds a space or an operator");
			bool assignment = at_assignment(p->at);
			struct sh_word word = sh_read_word(p);

			if (assignment && p->at[-1] == '=' && sh_take(p, "("))
				read_array(p, &word);
			if (assignment && !node->words.len)
				PUSH(p->s, node->assignments, word);
			else
				PUSH(p->s, node->words, word);
		}
		node->source_len = (size_t)(p->at - node->source);
	}
	if (!node->source_len)
		sh_give_up(p, "a command is missing");
	if (node->words.len != 1 || *p->at != '(' || !take_operator(p, "("))
		return node;
	if (take_operator(p, ")"))
		return finish_function(p, node);
	sh_give_up(p, "a parenthesis is out of place");
	return node;
}

static void add_list(struct sh_parser *p, struct sh_node *node)
{
	struct sh_node *list = parse_list(p);

	if (!list->parts.len)
		sh_give_up(p, "a command is missing");
	PUSH(p->s, node->parts, list);
}

static void parse_group(struct sh_parser *p, struct sh_node *node)
{
	add_list(p, node);
	expect_keyword(p, "}");
}

static void parse_if(struct sh_parser *p, struct sh_node *node)
{
	do {
		add_list(p, node);
		expect_keyword(p, "then");
		add_list(p, node);
	} while (take_keyword(p, "elif"));
	if (take_keyword(p, "else"))
		add_list(p, node);
	expect_keyword(p, "fi");
}

static void parse_loop_body(struct sh_parser *p, struct sh_node *node)
{
	skip_lines(p);
	if (take_keyword(p, "{")) {
		parse_group(p, node);
		return;
	}
	expect_keyword(p, "do");
	add_list(p, node);
	expect_keyword(p, "done");
}

static void parse_while(struct sh_parser *p, struct sh_node *node)
{
	add_list(p, node);
	parse_loop_body(p, node);
}

static void parse_for(struct sh_parser *p, struct sh_node *node)
{
	struct sh_word head;

	sh_skip_blanks(p);
	if (!sh_read_arithmetic(p, &head))
		head = sh_read_word(p);
	PUSH(p->s, node->words, head);
	skip_lines(p);
	if (take_keyword(p, "in"))
		read_words(p, &node->words);
	take_operator(p, ";");
	parse_loop_body(p, node);
}

static void parse_case(struct sh_parser *p, struct sh_node *node)
{
	sh_skip_blanks(p);
	PUSH(p->s, node->words, sh_read_word(p));
	expect_keyword(p, "in");
	for (skip_lines(p); !p->stuck && !take_keyword(p, "esac"); skip_lines(p)) {
		take_operator(p, "(");
		do
			read_words(p, &node->words);
		while (take_operator(p, "|"));
		expect_parenthesis(p);
		PUSH(p->s, node->parts, parse_list(p));
		if (!take_operator(p, ";;&") && !take_operator(p, ";;") && !take_operator(p, ";&")) {
			expect_keyword(p, "esac");
			return;
		}
	}
}

/* Inside `[[ ]]`, the shell's operators are only punctuation. */
static void parse_test(struct sh_parser *p, struct sh_node *node)
{
	for (skip_lines(p); !p->stuck && !take_keyword(p, "]]"); skip_lines(p)) {
		if (sh_at_word(p))
			PUSH(p->s, node->words, sh_read_word(p));
		else if (*p->at && *p->at != ';')
			p->at++;
		else
			sh_give_up(p, "`]]` is missing");
	}
}

static void parse_function(struct sh_parser *p, struct sh_node *node)
{
	sh_skip_blanks(p);
	PUSH(p->s, node->words, sh_read_word(p));
	const char *start = p->at;

	if (!take_operator(p, "(") || !take_operator(p, ")"))
		p->at = start;
	finish_function(p, node);
}

static void parse_coproc(struct sh_parser *p, struct sh_node *node)
{
	(void)node;
	sh_give_up(p, "it uses coproc");
}

static const struct {
	const char *keyword;
	enum sh_kind kind;
	void (*parse)(struct sh_parser *, struct sh_node *);
} compounds[] = {
	{ "{", SH_GROUP, parse_group },      { "if", SH_BRANCH, parse_if },
	{ "case", SH_BRANCH, parse_case },   { "while", SH_LOOP, parse_while },
	{ "until", SH_LOOP, parse_while },   { "for", SH_LOOP, parse_for },
	{ "select", SH_LOOP, parse_for },    { "[[", SH_TEST, parse_test },
	{ "coproc", SH_TEST, parse_coproc }, { "function", SH_FUNCTION, parse_function },
};

static struct sh_node *parse_compound(struct sh_parser *p)
{
	struct sh_node *node = NULL;
	struct sh_word arithmetic;

	if (sh_read_arithmetic(p, &arithmetic)) {
		node = node_new(p, SH_TEST);
		PUSH(p->s, node->words, arithmetic);
	} else if (sh_take(p, "(")) {
		add_list(p, node = node_new(p, SH_SUBSHELL));
		expect_parenthesis(p);
	}
	EACH_ROW(row, compounds)
		if (!node && take_keyword(p, row->keyword))
			row->parse(p, node = node_new(p, row->kind));
	return node;
}

static struct sh_node *parse_command(struct sh_parser *p)
{
	sh_skip_blanks(p);
	if (at_end_of_list(p))
		sh_give_up(p, "a command is missing");
	struct sh_node *node = p->stuck ? NULL : parse_compound(p);

	if (!node)
		return sh_weighed(p, parse_simple(p));
	do
		sh_skip_blanks(p);
	while (sh_read_redirect(p, node));
	return sh_weighed(p, node);
}

static bool take_pipe(struct sh_parser *p)
{
	sh_skip_blanks(p);
	const char *start = p->at;

	if (sh_take(p, "||")) {
		p->at = start;
		return false;
	}
	return take_operator(p, "|&") || take_operator(p, "|");
}

/* A node with a single part says nothing, so the part stands in its place. */
static struct sh_node *simplest(struct sh_parser *p, struct sh_node *node)
{
	struct sh_node *only = node->parts.at[0];

	if (node->parts.len > 1 || node->negated)
		return sh_weighed(p, node);
	scope_release(p->s, (void *)node->parts.at);
	scope_release(p->s, node);
	return only;
}

static struct sh_node *parse_pipeline(struct sh_parser *p)
{
	struct sh_node *node = node_new(p, SH_PIPELINE);

	for (;;) {
		if (take_keyword(p, "!"))
			node->negated = !node->negated;
		else if (take_keyword(p, "time"))
			take_keyword(p, "-p"), take_keyword(p, "--");
		else
			break;
	}
	PUSH(p->s, node->parts, parse_command(p));
	while (take_pipe(p)) {
		skip_lines(p);
		struct sh_mark mark = sh_mark(p);

		sh_add_part(p, node, parse_command(p), mark);
	}
	return simplest(p, node);
}

static struct sh_node *parse_chain(struct sh_parser *p)
{
	struct sh_node *node = node_new(p, SH_CHAIN);

	PUSH(p->s, node->parts, parse_pipeline(p));
	for (bool after_or; (after_or = take_operator(p, "||")) || take_operator(p, "&&");) {
		skip_lines(p);
		struct sh_mark mark = sh_mark(p);
		struct sh_node *part = parse_pipeline(p);

		part->after_or = after_or;
		sh_add_part(p, node, part, mark);
	}
	return simplest(p, node);
}

/* A newline is left for skip_lines(), and `;;` and `;&` for the `case` around the list. */
static bool take_separator(struct sh_parser *p)
{
	if (p->stuck || str_starts(p->at, ";;") || str_starts(p->at, ";&"))
		return false;
	return sh_take(p, ";") || *p->at == '\n';
}

static struct sh_node *parse_list(struct sh_parser *p)
{
	struct sh_node *node = node_new(p, SH_LIST);

	if (!sh_descend(p))
		return node;
	size_t line_start = 0, fallible = p->tree->fallible;

	for (skip_lines(p); !at_end_of_list(p);) {
		struct sh_mark mark = sh_mark(p);
		struct sh_node *part = parse_chain(p);
		bool background = part->background = take_operator(p, "&");

		sh_add_part(p, node, part, mark);
		if (!background && !take_separator(p))
			break;
		if (!skip_lines(p) || at_end_of_list(p))
			continue;
		while (line_start < node->parts.len)
			node->parts.at[line_start++]->fragile = p->tree->fallible > fallible;
		fallible = p->tree->fallible;
	}
	p->depth--;
	return sh_weighed(p, node);
}

struct sh_node *sh_parse_substitution(struct sh_parser *p)
{
	/* A here-document that began outside waits for a newline outside. */
	sh_heredocs outer = p->waiting;
	bool was_inside = p->in_substitution;

	p->waiting = (sh_heredocs){ 0 };
	p->in_substitution = true;
	struct sh_node *list = parse_list(p);

	expect_parenthesis(p);
	EACH(document, p->waiting)
		PUSH(p->s, outer, *document);
	p->waiting = outer;
	p->in_substitution = was_inside;
	return list;
}

/* bash runs the lines before a syntax error, and we may be wrong about the error, so read on past it. */
struct sh_node *sh_parse_text(const struct sh_parser *outer, const char *text)
{
	struct sh_parser p = { outer->s, text, outer->depth, .tree = outer->tree };
	struct sh_node *all = node_new(&p, SH_LIST);

	for (int tries = 0; *p.at && !p.tree->too_deep && !p.tree->too_large && tries < SH_DEEPEST; tries++) {
		const char *start = p.at;
		struct sh_node *list = parse_list(&p);

		EACH(part, list->parts)
			PUSH(p.s, all->parts, *part);
		if (*p.at && !p.stuck)
			sh_give_up(&p, "its syntax is not valid");
		if (p.at == start)
			p.at += sh_ends_word(*start) ? 1 : strcspn(start, " \t\n;&|()<>");
		p.stuck = false;
	}
	return sh_weighed(&p, all);
}

struct sh_tree sh_parse(scope *s, const char *text, size_t len, int depth, struct sh_bounds bounds)
{
	struct sh_tree tree = { .bounds = bounds };
	buf clean = { 0 };

	/* A shell that is given a NUL drops it, or stops there. Read everything that could run. */
	buf_reserve(s, &clean, len);
	for (size_t at = 0, run; at < len; at += run + 1)
		buf_add(s, &clean, text + at, run = strnlen(text + at, len - at));
	if (clean.len != len)
		tree.problem = "it holds a NUL byte";
	tree.root = sh_parse_text(&(struct sh_parser){ s, .depth = depth, .tree = &tree }, clean.at);
	return tree;
}
