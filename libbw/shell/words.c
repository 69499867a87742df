/* One word: quotes, escapes and expansions. */
#include "base/text.h"
#include "shell/parser.h"

#include <ctype.h>
#include <stdlib.h>

struct builder {
	struct sh_parser *p;
	struct sh_word word;
	buf text;
	int enclosed; /* Expansions open around this point. */
	bool thinned; /* A substitution that only reads was left out. */
};

static void read_dollar(struct builder *b, bool in_quotes);
static void read_double(struct builder *b, char end);

static void keep(struct builder *b, size_t len)
{
	buf_add(b->p->s, &b->text, b->p->at, len);
	b->p->at += len;
}

static void expect(struct sh_parser *p, const char *closer, const char *problem)
{
	if (!p->stuck && !sh_take(p, closer))
		sh_give_up(p, problem);
}

void sh_add_inner(scope *s, struct sh_word *word, sh_nodes substitutions)
{
	if (substitutions.len && !word->inner)
		word->inner = NEW(s, sh_nodes);
	EACH(each, substitutions)
		PUSH(s, *word->inner, *each);
}

static void add_substitution(struct builder *b, struct sh_node *list, struct sh_mark mark)
{
	if (list->weight == SH_READS_ONLY && list->parts.len && sh_give_back(b->p, mark))
		b->thinned = true;
	else
		sh_add_inner(b->p->s, &b->word, (sh_nodes){ &list, 1 });
	sh_has_room(b->p);
}

static void read_substitution(struct builder *b)
{
	struct sh_mark mark = sh_mark(b->p);

	add_substitution(b, sh_parse_substitution(b->p), mark);
}

static void read_single(struct builder *b)
{
	keep(b, strcspn(b->p->at, "'"));
	expect(b->p, "'", "a ' quote is never closed");
}

static uint32_t read_digits(struct sh_parser *p, int base, size_t most)
{
	char digits[9] = "";
	size_t len = 0;

	while (len < most && *p->at && strchr(base == 8 ? "01234567" : "0123456789abcdefABCDEF", *p->at))
		digits[len++] = *p->at++;
	return (uint32_t)strtoul(digits, NULL, base);
}

/* What follows a backslash in $'...'. Returns false for a NUL, which ends the string's value. */
static bool read_c_escape(struct builder *b)
{
	static const char letters[] = "abeEfnrtv\\'\"?", meanings[] = "\a\b\033\033\f\n\r\t\v\\'\"?";
	struct sh_parser *p = b->p;
	char c = *p->at;
	const char *letter = c ? strchr(letters, c) : NULL;
	uint32_t code = '\\';

	if (letter) {
		code = (unsigned char)meanings[letter - letters];
		p->at++;
	} else if (c >= '0' && c <= '7') {
		code = read_digits(p, 8, 3) & 0xff;
	} else if (c && strchr("xuU", c) && isxdigit((unsigned char)p->at[1])) {
		p->at++;
		code = read_digits(p, 16, c == 'x' ? 2 : c == 'u' ? 4 : 8) & 0x1fffff;
	} else if (c == 'c' && isalpha((unsigned char)p->at[1])) {
		code = p->at[1] & 0x1f;
		p->at += 2;
	}
	if (code && (c == 'u' || c == 'U'))
		utf8_append(p->s, &b->text, code);
	else if (code)
		buf_char(p->s, &b->text, (char)code);
	return code;
}

static void read_c_string(struct builder *b)
{
	size_t cut = SIZE_MAX;

	while (*b->p->at && *b->p->at != '\'') {
		if (*b->p->at != '\\')
			keep(b, 1);
		else if (b->p->at++, !read_c_escape(b) && cut == SIZE_MAX)
			cut = b->text.len;
	}
	if (cut < b->text.len)
		b->text.at[b->text.len = cut] = '\0';
	expect(b->p, "'", "a $' quote is never closed");
}

/* An expansion is kept as it was typed, whatever reading its inside added. */
static void keep_as_typed(struct builder *b, size_t len_before, const char *start)
{
	b->text.len = len_before;
	buf_add(b->p->s, &b->text, start, (size_t)(b->p->at - start));
	b->word.dynamic = true;
}

static void read_backquotes(struct builder *b, bool in_quotes)
{
	struct sh_parser *p = b->p;
	const char *start = p->at++;
	struct sh_mark mark = sh_mark(p);
	buf inside = { 0 };

	for (; *p->at && *p->at != '`'; p->at++) {
		if (*p->at == '\\' && p->at[1] && strchr(in_quotes ? "$`\\\"" : "$`\\", p->at[1]))
			p->at++;
		buf_char(p->s, &inside, *p->at);
	}
	expect(p, "`", "a ` quote is never closed");
	add_substitution(b, sh_parse_text(p, buf_text(&inside)), mark);
	b->word.substitutes |= !b->enclosed;
	keep_as_typed(b, b->text.len, start);
}

/* In "${x:-'a'}", single quotes hide a double quote, but not a substitution. */
static void read_weak_single(struct builder *b)
{
	struct sh_parser *p = b->p;
	size_t len = strcspn(p->at, "'");
	struct sh_word inside = sh_expand_document(p, str_part(p->s, p->at, len));

	/* Other shells end the expansion there. */
	if (memchr(p->at, '}', len))
		sh_doubt(p, "a ' quote inside \"${...}\" hides a brace");
	sh_add_inner(p->s, &b->word, sh_inner(&inside));
	read_single(b);
}

/* Read through the @p close that matches an @p open already passed, noting the substitutions inside. */
static void read_nested(struct builder *b, char open, char close, bool single_quotes)
{
	struct sh_parser *p = b->p;

	if (!sh_descend(p))
		return;
	b->enclosed++;
	for (size_t level = 1; level && !p->stuck;) {
		if (!*p->at) {
			sh_give_up(p, "a bracket is never closed");
		} else if (*p->at == '$') {
			read_dollar(b, !single_quotes);
		} else if (*p->at == '`') {
			read_backquotes(b, false);
		} else if (sh_take(p, "\"")) {
			read_double(b, '"');
		} else if (single_quotes && sh_take(p, "'")) {
			read_single(b);
		} else if (close == '}' && sh_take(p, "'")) {
			read_weak_single(b);
		} else if (single_quotes && (sh_take(p, "<(") || sh_take(p, ">("))) {
			read_substitution(b);
		} else {
			level += (size_t)(*p->at == open) - (size_t)(*p->at == close);
			keep(b, *p->at == '\\' && p->at[1] ? 2 : 1);
		}
	}
	b->enclosed--;
	p->depth--;
}

/* `((a) | b)` is two subshells, and only the place of the first `)` shows it. */
static bool closes_twice(const char *at)
{
	for (size_t level = 1; *at && level <= SH_DEEPEST; at++) {
		level += (size_t)(*at == '(') - (size_t)(*at == ')');
		if (!level)
			return at[1] == ')';
	}
	return false;
}

static bool read_arithmetic(struct builder *b)
{
	struct sh_parser *p = b->p;

	if (!str_starts(p->at, "((") || !closes_twice(p->at + 2))
		return false;
	p->at += 2;
	read_nested(b, '(', ')', false);
	expect(p, ")", "arithmetic is never closed");
	return true;
}

/* Whether what follows `${` is a name, alone or with a default or a pattern. Those cannot fail. */
static bool is_plain_parameter(const char *inside)
{
	const char *at = inside;

	while (isalnum((unsigned char)*at) || *at == '_')
		at++;
	if (at == inside || !*at)
		return false;
	return *at == ':' ? at[1] && strchr("-+=", at[1]) : strchr("}-+=#%/", *at) != NULL;
}

static void read_dollar(struct builder *b, bool in_quotes)
{
	struct sh_parser *p = b->p;
	const char *start = p->at++;
	size_t len_before = b->text.len;

	while (p->at[0] == '\\' && p->at[1] == '\n')
		p->at += 2;
	if (!in_quotes && (*p->at == '\'' || *p->at == '"')) {
		b->word.quoted = true;
		*p->at++ == '"' ? read_double(b, '"') : read_c_string(b);
		return;
	}
	if (read_arithmetic(b)) {
		p->tree->fallible++;
	} else if (sh_take(p, "(")) {
		size_t fallible = p->tree->fallible;

		read_substitution(b);
		b->word.substitutes |= !b->enclosed && p->tree->fallible == fallible;
	} else if (sh_take(p, "{")) {
		/* From bash 5.3, `${ command; }` runs a command. */
		if (*p->at && strchr(" \t\n|", *p->at))
			sh_give_up(p, "it uses ${ command; }");
		p->tree->fallible += !is_plain_parameter(p->at);
		read_nested(b, '\0', '}', !in_quotes);
	} else if (sh_take(p, "[")) {
		p->tree->fallible++;
		read_nested(b, '[', ']', false);
	} else if (isalpha((unsigned char)*p->at) || *p->at == '_') {
		while (isalnum((unsigned char)*p->at) || *p->at == '_')
			p->at++;
	} else if (*p->at && strchr("0123456789@*#?-$!", *p->at)) {
		p->at++;
	} else {
		buf_char(p->s, &b->text, '$');
		return;
	}
	keep_as_typed(b, len_before, start);
}

/* The inside of "...", or with an @p end of NUL, a here-document. */
static void read_double(struct builder *b, char end)
{
	struct sh_parser *p = b->p;

	while (*p->at && *p->at != end && !p->stuck) {
		if (*p->at == '$') {
			read_dollar(b, true);
		} else if (*p->at == '`') {
			read_backquotes(b, end);
		} else if (*p->at == '\\' && p->at[1] == '\n') {
			p->at += 2;
		} else {
			p->at += *p->at == '\\' && p->at[1] && (p->at[1] == end || strchr("$`\\", p->at[1]));
			keep(b, 1);
		}
	}
	if (end)
		expect(p, "\"", "a \" quote is never closed");
}

static bool at_process_substitution(const char *at)
{
	return (at[0] == '<' || at[0] == '>') && at[1] == '(';
}

bool sh_at_word(const struct sh_parser *p)
{
	return !p->stuck && (!sh_ends_word(*p->at) || at_process_substitution(p->at));
}

/* Which unquoted brackets have opened, so that their closing can be told from a plain character. */
struct brackets {
	bool square, brace, brace_list;
};

static void read_plain(struct builder *b, struct brackets *open)
{
	const char *at = b->p->at;

	b->word.glob |= *at == '*' || *at == '?' || (*at == ']' && open->square);
	b->word.dynamic |= *at == '}' && open->brace_list;
	open->square |= *at == '[';
	open->brace |= *at == '{';
	open->brace_list |= open->brace && (*at == ',' || (at[0] == '.' && at[1] == '.'));
	keep(b, 1);
}

static struct sh_word finish(struct builder *b)
{
	b->word.text = sh_keep_text(b->p, &b->text);
	b->word.substitutes &= !b->thinned;
	sh_has_room(b->p);
	return b->word;
}

struct sh_word sh_read_word(struct sh_parser *p)
{
	struct builder b = { p, .word.home = *p->at == '~' };
	struct brackets open = { 0 };

	while (sh_at_word(p)) {
		const char *start = p->at;
		size_t len_before = b.text.len;

		if (*start == '\\' && start[1] == '\n') {
			p->at += 2;
		} else if (*start == '\\' && start[1]) {
			b.word.quoted = true;
			p->at++;
			keep(&b, 1);
		} else if (*start == '\'' || *start == '"') {
			b.word.quoted = true;
			*p->at++ == '"' ? read_double(&b, '"') : read_single(&b);
		} else if (*start == '$') {
			read_dollar(&b, false);
		} else if (*start == '`') {
			read_backquotes(&b, false);
		} else if (at_process_substitution(start)) {
			p->at += 2;
			read_substitution(&b);
			keep_as_typed(&b, len_before, start);
		} else if (strchr("?*+@!", *start) && start[1] == '(') { /* An extended glob. */
			p->at += 2;
			read_nested(&b, '(', ')', true);
			keep_as_typed(&b, len_before, start);
		} else {
			read_plain(&b, &open);
		}
	}
	return finish(&b);
}

bool sh_read_arithmetic(struct sh_parser *p, struct sh_word *word)
{
	struct builder b = { p, .word.dynamic = true };
	bool found = read_arithmetic(&b);

	*word = finish(&b);
	return found;
}

struct sh_word sh_expand_document(const struct sh_parser *outer, const char *body)
{
	struct sh_parser p = { outer->s, body, outer->depth, .tree = outer->tree };
	struct builder b = { &p };

	read_double(&b, '\0');
	return finish(&b);
}
