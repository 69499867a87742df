/* The recipes that make would run. Conditions, functions and pattern rules are not evaluated. */
#include "base/path.h"
#include "base/text.h"
#include "project/script_readers.h"

enum {
	MOST_FILES = 16,
	DEEPEST = 32,
	LONGEST_TEXT = 64 << 10,
	MOST_WORK = 1 << 20, /* Bytes expanded and names compared, for one command. */
	BUCKETS = 256,
};

#define BLANKS " \t"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

struct recipe_line {
	const char *text, *file;
	int line;
	bool conditional;
};

struct rule {
	const char *needs; /* Expanded. */
	bool conditional;
	VEC(struct recipe_line) recipe;
};

/* A variable, a target, or both. */
struct name {
	struct name *next;
	const char *text, *value;
	bool expanded, fixed; /* Its value was expanded when it was set; the command line set it. */
	bool phony;
	enum { UNSEEN, MAYBE_MADE, MADE } state;
	VEC(struct rule *) rules;
};

struct make {
	struct reading *r;
	scope *s;
	const char *dir, *first_goal;
	struct name *names[BUCKETS];
	const char *target, *needs; /* Of the recipe that is being expanded. */
	int files, open_conditions;
	long work;
	bool ignores_errors;
};

static struct name *name_of(struct make *m, const char *text, size_t len, bool add)
{
	unsigned hash = 0;

	for (size_t i = 0; i < len; i++)
		hash = (hash * 31 + (unsigned char)text[i]) % 65521;
	struct name **first = &m->names[hash % BUCKETS];

	for (struct name *name = *first; name && m->work++ < MOST_WORK; name = name->next)
		if (strncmp(name->text, text, len) == 0 && !name->text[len])
			return name;
	if (add)
		*first = COPY(m->s, (struct name){ .next = *first, .text = str_part(m->s, text, len) });
	return add ? *first : NULL;
}

static struct name *named(struct make *m, const char *text)
{
	return name_of(m, text, strlen(text), true);
}

/* The length of the reference that starts with the `$` at @p text. */
static size_t reference_length(const char *text)
{
	size_t len = 2;

	if (text[1] != '(' && text[1] != '{')
		return text[1] ? 2 : 1;
	for (int open = 1; open && text[len]; len++)
		open += (text[len] == text[1]) - (text[len] == (text[1] == '(' ? ')' : '}'));
	return len;
}

/* The first of @p marks outside any reference, or the end. */
static char *first_mark(char *text, const char *marks)
{
	while (*text && !strchr(marks, *text))
		text += *text == '$' ? reference_length(text) : 1;
	return text;
}

static void expand_into(struct make *m, buf *out, const char *text, int depth);

static void expand_reference(struct make *m, buf *out, const char *text, size_t len, int depth)
{
	const struct name *name = name_of(m, text, len, false);

	if (m->target && str_among_n(text, len, "@ ^ +")) {
		buf_str(m->s, out, *text == '@' ? m->target : m->needs);
	} else if (m->target && str_among_n(text, len, "<")) {
		buf_add(m->s, out, m->needs, strcspn(m->needs, BLANKS));
	} else if (name && name->value && name->expanded) {
		buf_str(m->s, out, name->value);
	} else if (name && name->value && depth < DEEPEST) {
		expand_into(m, out, name->value, depth + 1);
	} else {
		/* make takes a variable that nothing sets from the environment, as the shell does. */
		bool plain = len && strspn(text, NAME_LETTERS) >= len && (*text < '0' || *text > '9');

		buf_str(m->s, out, plain ? str_fmt(m->s, "${%.*s}", (int)len, text) : UNKNOWN_WORD);
	}
}

static void expand_into(struct make *m, buf *out, const char *text, int depth)
{
	while (*text && out->len <= LONGEST_TEXT && m->work < MOST_WORK) {
		size_t len = *text == '$' ? reference_length(text) : strcspn(text, "$"), before = out->len;

		if (*text != '$' || len == 1 || text[1] == '$')
			buf_add(m->s, out, text, *text == '$' ? 1 : len);
		else
			expand_reference(m, out, text + (len > 2 ? 2 : 1), len > 2 ? len - 3 : 1, depth);
		m->work += (long)(len + out->len - before);
		text += len;
	}
}

static const char *expand(struct make *m, const char *text)
{
	buf out = { 0 };

	if (!strchr(text, '$'))
		return text;
	expand_into(m, &out, text, 0);
	/* Half a command could mean something else than the whole. */
	return out.len > LONGEST_TEXT || m->work >= MOST_WORK ? UNKNOWN_WORD : buf_text(&out);
}

/* @p how is the sign before the `=`. */
static void assign(struct make *m, struct name *name, char how, const char *value)
{
	if (name->fixed || (how == '?' && name->value))
		return;
	if (how == '!' || m->open_conditions) {
		name->value = UNKNOWN_WORD;
		name->expanded = true;
	} else if (how == '+' && name->value) {
		m->work += (long)strlen(name->value);
		name->value = m->work >= MOST_WORK ? UNKNOWN_WORD
		                                   : str_fmt(m->s, "%s %s", name->value,
		                                             name->expanded ? expand(m, value) : value);
	} else {
		name->value = how == ':' ? expand(m, value) : value;
		name->expanded = how == ':';
	}
}

/* What follows the first word of @p line if that is one of @p words, or NULL. */
static char *after_word(char *line, const char *words)
{
	size_t len = strcspn(line, BLANKS "(");
	char *rest = line + len + strspn(line + len, BLANKS);

	return str_among_n(line, len, words) && *rest != '=' && *rest != ':' ? rest : NULL;
}

static char *without_modifiers(char *line)
{
	line += strspn(line, BLANKS);
	for (char *rest; (rest = after_word(line, "export override private"));)
		line = rest;
	return line;
}

static struct name *variable_in(struct make *m, char *line)
{
	line = without_modifiers(line);
	return name_of(m, line, strcspn(line, BLANKS ":+?!="), true);
}

struct lines {
	char *rest;
	const char *file;
	int number, next_number;
};

/* The next line with those that continue it, or NULL. */
static char *next_line(struct lines *lines)
{
	char *line = lines->rest, *end = line;

	if (!line)
		return NULL;
	lines->number = lines->next_number++;
	while ((end = strchr(end, '\n')) && end > line && end[-1] == '\\') {
		lines->next_number++;
		end++;
	}
	lines->rest = end ? end + 1 : NULL;
	if (end)
		*end = '\0';
	return line;
}

/* Outside a recipe, a continued line is one line, and `#` starts a comment. */
static void flatten(char *line)
{
	char *to = line + strcspn(line, "\\#");

	for (const char *from = to; *from && *from != '#'; from++) {
		if (from[0] == '\\' && from[1] == '\n') {
			from += 1 + strspn(from + 2, BLANKS);
			*to++ = ' ';
		} else {
			from += from[0] == '\\' && from[1] == '#';
			*to++ = *from;
		}
	}
	*to = '\0';
}

static void read_definition(struct make *m, struct lines *lines, char *head)
{
	buf value = { 0 };

	for (char *line; (line = next_line(lines)) && !after_word(line + strspn(line, BLANKS), "endef");)
		buf_fmt(m->s, &value, "%s%s", value.len ? "\n" : "", line);
	assign(m, variable_in(m, head), '=', buf_text(&value));
}

static void add_recipe_line(struct make *m, struct rule *rule, const struct lines *lines, const char *text)
{
	PUSH(m->s, rule->recipe,
	     (struct recipe_line){ text, lines->file, lines->number, m->open_conditions > 0 });
}

static struct rule *read_rule(struct make *m, const struct lines *lines, char *line, char *colon)
{
	char *needs = colon + strspn(colon, ":"), *end = first_mark(needs, ";=");
	struct rule *rule = COPY(m->s, (struct rule){ .conditional = m->open_conditions > 0 });

	if (*end == '=') { /* The variable's value depends on the target. */
		assign(m, variable_in(m, needs), '!', "");
		return NULL;
	}
	if (*end)
		add_recipe_line(m, rule, lines, end + 1);
	*colon = *end = '\0';
	rule->needs = expand(m, needs + strspn(needs, BLANKS));
	const char *at = expand(m, line);

	for (size_t len; (len = strcspn(at += strspn(at, BLANKS), BLANKS)); at += len) {
		struct name *target = name_of(m, at, len, true);

		PUSH(m->s, target->rules, rule);
		if (!m->first_goal && !strchr(target->text, '%') && (*at != '.' || strchr(target->text, '/')))
			m->first_goal = target->text;
	}
	return rule;
}

static void read_makefile(struct make *m, const char *path, char *text);

static bool include(struct make *m, const char *name)
{
	/* The lists of headers that a compiler writes are many, and hold no recipe. */
	if (strchr(name, '$') || str_among(strrchr(name, '.'), ".d .Po .Plo") || m->files++ >= MOST_FILES)
		return false;
	const char *path = path_clean(m->s, path_join(m->s, m->dir, name));
	char *text = reading_text(m->r, path);

	if (text)
		read_makefile(m, path, text);
	return text;
}

/* Returns the rule that a recipe line after @p line would belong to. */
static struct rule *read_statement(struct make *m, struct lines *lines, char *line, struct rule *rule)
{
	char *rest, *mark = first_mark(line, ":=");
	char *sign = mark + strspn(mark, ":");

	if (after_word(line, "ifeq ifneq ifdef ifndef else endif")) {
		m->open_conditions += *line == 'i' ? 1 : line[1] == 'n' && m->open_conditions ? -1 : 0;
		return rule;
	}
	if ((rest = after_word(without_modifiers(line), "define"))) {
		read_definition(m, lines, rest);
	} else if ((rest = after_word(line, "include -include sinclude"))) {
		strs names = strs_split(m->s, expand(m, rest), BLANKS);

		EACH(name, names)
			include(m, *name);
	} else if (*sign == '=') {
		assign(m, variable_in(m, line), *(sign > line ? sign - 1 : sign),
		       sign + 1 + strspn(sign + 1, BLANKS));
	} else if (*mark) {
		return read_rule(m, lines, line, mark);
	}
	return NULL;
}

static void read_makefile(struct make *m, const char *path, char *text)
{
	struct lines lines = { .file = path, .next_number = 1 };
	struct rule *rule = NULL;

	lines.rest = text;
	for (char *line; m->work < MOST_WORK && (line = next_line(&lines));) {
		if (*line == '\t' && rule) {
			add_recipe_line(m, rule, &lines, line + 1);
			continue;
		}
		flatten(line);
		line += strspn(line, BLANKS);
		rule = *line ? read_statement(m, &lines, line, rule) : rule;
	}
}

/* One line of a recipe may expand to several, and each has a shell of its own. */
static void add_commands(struct make *m, const struct recipe_line *from, bool conditional, size_t first)
{
	struct lines lines = { .rest = str_copy(m->s, expand(m, from->text)) };
	scripts *found = &m->r->found;

	for (const char *line; (line = next_line(&lines));) {
		size_t signs = strspn(line, BLANKS "@+-");
		struct script script = { line + signs,
			                 m->dir,
			                 from->file,
			                 from->line,
			                 conditional || from->conditional,
			                 m->ignores_errors || memchr(line, '-', signs) };

		if (found->len > first && named(m, ".ONESHELL")->rules.len) {
			LAST(*found).text = str_fmt(m->s, "%s\n%s", LAST(*found).text, script.text);
			LAST(*found).conditional |= script.conditional;
			m->work += (long)strlen(LAST(*found).text);
		} else {
			reading_add(m->r, script);
		}
		if (m->work >= MOST_WORK)
			return;
	}
}

static bool has_room(const struct make *m)
{
	return m->work < MOST_WORK && m->r->found.len < MOST_SCRIPTS;
}

static void add_recipe(struct make *m, const struct name *target, const struct rule *rule, bool conditional)
{
	const struct file_source *files = m->r->files;
	size_t first = m->r->found.len;

	if (!rule->recipe.len || !has_room(m))
		return;
	/* A file that is there may be up to date. */
	conditional = conditional || (!target->phony &&
	                              files->read(m->s, path_join(m->s, m->dir, target->text), files->arg));
	m->target = target->text;
	m->needs = rule->needs;
	EACH(line, rule->recipe)
		if (has_room(m))
			add_commands(m, line, conditional, first);
}

static void make_targets(struct make *m, const char *names, bool conditional, int depth)
{
	for (size_t len; has_room(m) && (len = strcspn(names += strspn(names, BLANKS), BLANKS));
	     names += len) {
		struct name *target = name_of(m, names, len, false);

		m->work += (long)len;
		if (!target || target->state >= (conditional ? MAYBE_MADE : MADE) || depth > DEEPEST)
			continue;
		target->state = conditional ? MAYBE_MADE : MADE;
		EACH_OF(rule, target->rules)
			make_targets(m, rule->needs, conditional || rule->conditional, depth + 1);
		EACH_OF(rule, target->rules)
			add_recipe(m, target, rule, conditional);
	}
}

static void mark_phony_targets(struct make *m)
{
	const struct name *phony = named(m, ".PHONY");

	EACH_OF(rule, phony->rules) {
		strs names = strs_split(m->s, rule->needs, BLANKS);

		EACH(name, names)
			named(m, *name)->phony = true;
	}
}

/* Sets the variables among @p operands, which a nested make inherits, and returns the goals. */
static strs read_operands(struct make *m, sh_words operands)
{
	strs goals = { 0 };
	buf make = { 0 };

	buf_str(m->s, &make, "make");
	EACH(word, operands) {
		if (!strchr(word->text, '=')) {
			PUSH(m->s, goals, word->dynamic ? UNKNOWN_WORD : word->text);
			continue;
		}
		struct name *name = variable_in(m, str_copy(m->s, word->text));

		name->value = word->dynamic ? UNKNOWN_WORD : strchr(word->text, '=') + 1;
		name->fixed = true;
		buf_fmt(m->s, &make, " %s",
		        text_quote(m->s, str_fmt(m->s, "%s=%s", name->text, name->value)));
	}
	assign(m, named(m, "MAKE"), '=', make.at);
	assign(m, named(m, "CURDIR"), '=', m->dir);
	assign(m, named(m, "RM"), '=', "rm -f");
	return goals;
}

/* Without the options whose value is optional, which would pass for goals or for more options. */
static sh_words plain_words(scope *s, sh_words words)
{
	sh_words plain = { 0 };

	EACH(word, words) {
		bool count = word > words.at && str_among(word[-1].text, "-j --jobs -l --load-average") &&
		             (word->dynamic || str_is_number(word->text));

		if (!count && !str_starts(word->text, "-O"))
			PUSH(s, plain, *word);
	}
	return plain;
}

void read_make_recipes(struct reading *r)
{
	static const struct command_spec spec = {
		.programs = "make gmake",
		.value_options = "-C --directory -f --file --makefile -I --include-dir -o --old-file -W "
		                 "--what-if -E --eval",
		.dir_options = "-C --directory",
		.noop_options = "-n --just-print --dry-run --recon -q --question -t --touch -v --version -h",
	};
	struct args args;

	if (!str_among(r->program, spec.programs) ||
	    !args_match(&args, r->s, &spec, r->program, plain_words(r->s, r->words), ARGS_ALL) ||
	    args_is_noop(&args, &spec))
		return;
	struct make m = { r, r->s, reading_dir(r, &args, &spec),
		          .ignores_errors = args_flag(&args, "-i --ignore-errors") };

	if (!m.dir)
		return;
	strs goals = read_operands(&m, args.operands);

	EACH(option, args.options)
		if (option->value && str_among(option->name, "-f --file --makefile"))
			include(&m, option->value->text);
	if (!args_value(&args, "-f --file --makefile") && !include(&m, "GNUmakefile") &&
	    !include(&m, "Makefile"))
		include(&m, "makefile");
	mark_phony_targets(&m);
	const char *usual = str_or(named(&m, ".DEFAULT_GOAL")->value, str_or(m.first_goal, ""));

	make_targets(&m, goals.len ? strs_join(m.s, &goals, " ") : expand(&m, usual), false, 0);
}
