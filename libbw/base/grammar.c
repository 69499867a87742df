#include "base/grammar.h"

command_list command_subcommands(scope *s, const struct command *parent)
{
	command_list list = { 0 };

	for (const struct command *row = parent + 1; row->name; row++) {
		const char *rest =
		        *parent->name ? str_after(str_after(row->name, parent->name), " ") : row->name;

		if (rest && !strchr(rest, ' '))
			PUSH(s, list, row);
	}
	return list;
}

const struct command *command_subcommand(scope *s, const struct command *parent, const char *word)
{
	command_list choices = command_subcommands(s, parent);

	EACH(choice, choices)
		if (str_eq(command_word(*choice), word))
			return *choice;
	return NULL;
}

const char *command_word(const struct command *command)
{
	const char *space = strrchr(command->name, ' ');

	return space ? space + 1 : command->name;
}

option_specs command_options(scope *s, const struct command *command)
{
	static const struct option_spec json = { "json", NULL, "Print JSON" };
	static const struct option_spec directory = { "directory", "DIR", "Run as if started in DIR", 'C' };
	static const struct option_spec help = { "help", NULL, "Show this help", 'h' };
	option_specs all = { 0 };

	for (const struct option_spec *own = command->options; own && own->name; own++)
		PUSH(s, all, own);
	if (command->flags & TAKES_JSON)
		PUSH(s, all, &json);
	PUSH(s, all, &directory);
	PUSH(s, all, &help);
	return all;
}

struct line_reader {
	scope *s;
	const struct command *table;
	const char *const *next;
	option_specs known;
	struct command_line line;
};

static void note_mistake(struct line_reader *r, int kind, const char *word)
{
	if (!r->line.mistake.kind)
		r->line.mistake = (struct mistake){ kind, r->line.command, word };
}

/* A name in full, or the start of only one name. */
static const struct option_spec *option_named(const option_specs *known, const char *name)
{
	const struct option_spec *found = NULL;
	int matches = 0;

	EACH(spec, *known) {
		if (str_eq((*spec)->name, name))
			return *spec;
		if (str_starts((*spec)->name, name))
			found = *spec, matches++;
	}
	return matches == 1 ? found : NULL;
}

static bool takes_value_elsewhere(const struct command *table, const char *name)
{
	for (; table->name; table++)
		for (const struct option_spec *spec = table->options; spec && spec->name; spec++)
			if (spec->value && str_eq(spec->name, name))
				return true;
	return false;
}

static void take_option(struct line_reader *r, const struct option_spec *spec, const char *attached,
                        const char *word)
{
	if (!spec->value && attached)
		note_mistake(r, UNWANTED_VALUE, spec->name);
	else if (spec->value && !attached && !*r->next)
		note_mistake(r, MISSING_VALUE, word);
	else
		PUSH(r->s, r->line.options,
		     (struct given_option){ spec, !spec->value ? ""
		                                  : attached   ? attached
		                                               : *r->next++ });
}

static void read_long_option(struct line_reader *r, const char *word)
{
	const char *equals = strchr(word, '=');
	const char *name = str_part(r->s, word + 2, strcspn(word + 2, "="));
	const struct option_spec *spec = option_named(&r->known, name);

	if (spec) {
		take_option(r, spec, equals ? equals + 1 : NULL, word);
		return;
	}
	note_mistake(r, UNKNOWN_OPTION, word);
	/* The Node tool, whose lines the guard also reads, takes a command's options before its name. */
	r->next += !equals && *r->next && takes_value_elsewhere(r->table, name);
}

static void read_letters(struct line_reader *r, const char *word)
{
	for (const char *letter = word + 1; *letter; letter++) {
		const struct option_spec *spec = NULL;

		EACH(each, r->known)
			spec = (*each)->letter == *letter ? *each : spec;
		if (!spec) {
			note_mistake(r, UNKNOWN_OPTION, str_fmt(r->s, "-%c", *letter));
			return;
		}
		take_option(r, spec, spec->value && letter[1] ? letter + 1 : NULL, word);
		if (spec->value)
			return;
	}
}

/* Read what belongs to the present command. Returns the word that should name a subcommand, if any. */
static const char *read_arguments(struct line_reader *r)
{
	const struct command *command = r->line.command;
	bool is_parent = command_subcommands(r->s, command).len, in_options = true;

	r->known = command_options(r->s, command);
	while (*r->next) {
		const char *word = *r->next++;

		if (in_options && str_eq(word, "--")) {
			in_options = false;
		} else if (in_options && word[0] == '-' && word[1]) {
			(word[1] == '-' ? read_long_option : read_letters)(r, word);
		} else if (is_parent) {
			return word;
		} else {
			PUSH(r->s, r->line.operands, word);
			in_options &= !(command->flags & WRAPS);
		}
	}
	return NULL;
}

struct command_line command_line_read(scope *s, const struct command *table, const char *const *words)
{
	struct line_reader r = { s, table, words, .line = { table, .operands = { NEW(s, const char *) } } };

	for (const char *word; (word = read_arguments(&r));) {
		const struct command *subcommand = command_subcommand(s, r.line.command, word);

		if (!subcommand) {
			note_mistake(&r, UNKNOWN_COMMAND, word);
			break;
		}
		r.line.command = subcommand;
	}
	return r.line;
}

const char *command_line_option(const struct command_line *line, const char *name)
{
	const char *value = NULL;

	EACH(given, line->options)
		if (str_eq(given->spec->name, name))
			value = given->value;
	return value;
}
