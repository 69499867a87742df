#include "shell/args.h"

#include "base/path.h"
#include "shell/directory.h"

struct reader {
	scope *s;
	const struct command_spec *spec;
	sh_words words;
	size_t next;
	struct args *args;
};

static const struct sh_word *rest_of(scope *s, const struct sh_word *word, const char *from)
{
	struct sh_word value = *word;

	value.text = from;
	return COPY(s, value);
}

static void add_option(struct reader *r, const char *name, const struct sh_word *value)
{
	const char *next = r->next < r->words.len ? r->words.at[r->next].text : NULL;
	/* npm reads `--dry-run false` as an order to publish. */
	bool switched_off = str_eq(name, "--dry-run") && str_eq(next, "false");

	if (!value && next && (switched_off || str_among(name, r->spec->value_options)))
		value = &r->words.at[r->next++];
	PUSH(r->s, r->args->options, (struct option){ name, value });
}

static void read_option(struct reader *r, const struct sh_word *word)
{
	enum { LONGEST_CLUSTER = 32 };
	const char *text = word->text;
	size_t len = strcspn(text, "=");
	bool cluster = text[1] != '-' && !str_among_n(text, len, r->spec->value_options);

	/* Maven's -DskipTests carries a value, but its -fae is no -f. */
	if (cluster && r->spec->single_dash_long)
		cluster = str_among_n(text, 2, r->spec->value_options) &&
		          (len > 4 || text[2 + strspn(text + 2, "abcdefghijklmnopqrstuvwxyz")]);
	if (!cluster) {
		add_option(r, str_part(r->s, text, len),
		           text[len] ? rest_of(r->s, word, text + len + 1) : NULL);
		return;
	}
	for (const char *letter = text + 1; *letter && letter < text + LONGEST_CLUSTER; letter++) {
		const char *name = str_part(r->s, (char[]){ '-', *letter }, 2);
		/* What follows in `-j$(nproc)` is no more letters. */
		bool attached =
		        letter[1] && (str_among(name, r->spec->value_options) || strchr("=$`", letter[1]));

		add_option(r, name, attached ? rest_of(r->s, word, letter + 1 + (letter[1] == '=')) : NULL);
		if (attached)
			return;
	}
}

/* Whether @p text is one of the `|` alternatives in the first word of @p verb. */
static bool is_verb(const char *text, const char *verb)
{
	for (size_t len; *verb && *verb != ' '; verb += len + (verb[len] == '|')) {
		len = strcspn(verb, "| ");
		if (str_among_n(verb, len, "*") || (strncmp(text, verb, len) == 0 && !text[len]))
			return true;
	}
	return false;
}

bool args_match(struct args *out, scope *s, const struct command_spec *spec, const char *program,
                sh_words words, int mode)
{
	struct reader r = { s, spec, words, 1, out };
	const char *verb = str_or(spec->verb, "");
	bool options = true;

	*out = (struct args){ .verb_end = 1, .stop = words.len };
	if (!str_among(program, spec->programs))
		return false;
	uint64_t mark = scope_mark(s);

	while (r.next < words.len) {
		const struct sh_word *word = &words.at[r.next++];

		if (options && str_eq(word->text, "--")) {
			options = false;
		} else if (options && word->text[0] == '-' && word->text[1]) {
			read_option(&r, word);
		} else if (*verb && word->text[0] == '+') {
			/* A toolchain, as in `cargo +nightly test`. */
		} else if (*verb && !is_verb(word->text, verb)) {
			scope_rewind(s, mark);
			*out = (struct args){ .unsure = word->dynamic };
			return false;
		} else if (*verb) {
			verb += strcspn(verb, " ");
			verb += *verb == ' ';
			out->verb = word->text;
			out->verb_end = r.next;
		} else if (mode == ARGS_PREFIX) {
			out->stop = r.next - 1;
			break;
		} else {
			PUSH(s, out->operands, *word);
		}
	}
	return !*verb;
}

bool args_flag(const struct args *args, const char *names)
{
	bool on = false;

	EACH(option, args->options) {
		const char *negated = str_after(option->name, "--no-");
		const char *at = negated && names ? strstr(names, negated) : NULL;

		if (str_among(option->name, names))
			on = !str_among(word_text(option->value), "false False 0");
		else if (at && at >= names + 2 && at[-2] == '-' && strchr(" ", at[strlen(negated)]))
			on = false;
	}
	return on;
}

const struct sh_word *args_value(const struct args *args, const char *names)
{
	const struct sh_word *value = NULL;

	EACH(option, args->options)
		if (str_among(option->name, names))
			value = option->value;
	return value;
}

bool args_is_noop(const struct args *args, const struct command_spec *spec)
{
	return args_flag(args, spec->noop_options) || args_flag(args, "--help");
}

const char *args_dir(scope *s, const struct args *args, const struct command_spec *spec, const char *dir)
{
	EACH(option, args->options) {
		if (!option->value || !str_among(option->name, spec->dir_options))
			continue;
		dir = sh_move(s, dir, option->value);
		/* `--manifest-path api/Cargo.toml` works in api. */
		if (dir && str_among(strrchr(option->value->text, '.'), ".toml .json .xml"))
			dir = path_parent(s, dir);
	}
	return dir;
}

sh_words words_from(sh_words words, size_t first)
{
	return first < words.len ? (sh_words){ words.at + first, words.len - first } : (sh_words){ 0 };
}

strs words_texts(scope *s, sh_words words)
{
	strs texts = { 0 };

	EACH(word, words)
		PUSH(s, texts, word->text);
	return texts;
}

const char *word_text(const struct sh_word *word)
{
	return word ? word->text : NULL;
}

bool word_unknown(const struct sh_word *word)
{
	return word && word->dynamic;
}

const struct sh_word *words_variable(scope *s, sh_words variables, const char *name)
{
	for (size_t i = variables.len; i--;) {
		const char *value = str_after(str_after(variables.at[i].text, name), "=");

		if (value)
			return COPY(s, (struct sh_word){ value, variables.at[i].dynamic, .home = true });
	}
	return NULL;
}
