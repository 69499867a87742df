/* From argv to a call: the command, its options and its operands. */
#include "command.h"
#include "output.h"
#include "views/help.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_COMMANDS = 96, FIRST_LONG_OPTION = UCHAR_MAX + 1 };

static const struct option_spec json_option = { "json", NULL, "Print JSON" };
static const struct option_spec directory_option = { "directory", "DIR", "Run as if started in DIR", 'C' };
static const struct option_spec version_option = { "version", NULL, "Show the version", 'V' };
static const struct option_spec help_option = { "help", NULL, "Show this help", 'h' };

size_t command_options(const struct option_spec **all, const struct command *command)
{
	size_t count = 0;

	for (const struct option_spec *own = command ? command->options : NULL; own && own->name; own++)
		all[count++] = own;
	if (!command)
		all[count++] = &version_option;
	if (command && command->json)
		all[count++] = &json_option;
	all[count++] = &directory_option;
	all[count++] = &help_option;
	return count;
}

static int option_index(const struct call *call, const char *name)
{
	const struct option_spec *own = call->command->options;

	for (int i = 0; own && own[i].name; i++)
		if (!strcmp(own[i].name, name))
			return i;
	return -1;
}

const char *option(const struct call *call, const char *name)
{
	int index = option_index(call, name);

	return index < 0 ? NULL : call->values[index];
}

const char *const *option_list(const struct call *call, const char *name)
{
	int index = option_index(call, name);

	return index < 0 ? NULL : call->lists[index];
}

void call_forget_options(struct call *call)
{
	for (size_t i = 0; i < MAX_OPTIONS; i++) {
		free((void *)call->lists[i]);
		call->lists[i] = NULL;
		call->values[i] = NULL;
	}
}

int usage_error(const struct call *call, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO(free_text) char *message = text_vformat(format, args);
	va_end(args);
	complain(EXIT_USAGE, "%s", message);
	view_usage(stderr, call);
	return EXIT_USAGE;
}

int unknown_word(const char *what, const char *word, const char *const *names)
{
	const char *nearest = bw_text_nearest(word, names);

	if (nearest)
		return complain(EXIT_USAGE, "unknown %s '%s'. Did you mean '%s'?", what, word, nearest);
	return complain(EXIT_USAGE, "unknown %s '%s'.", what, word);
}

static size_t append_commands(const struct command **all, size_t count, const struct command *const *more)
{
	while (more && *more && count < MAX_COMMANDS)
		all[count++] = *more++;
	return count;
}

int call_descend(struct call *call, const char *word)
{
	const struct command *choices[MAX_COMMANDS];
	const char *names[MAX_COMMANDS + 1] = { 0 };
	size_t count = 0, used = strlen(call->name);

	if (call->command)
		count = append_commands(choices, count, call->command->subcommands);
	else
		for (const struct command_group *group = command_groups; group->title; group++)
			count = append_commands(choices, count, group->commands);

	for (size_t i = 0; i < count; i++) {
		names[i] = choices[i]->name;
		if (strcmp(names[i], word) != 0)
			continue;
		call->command = choices[i];
		snprintf(call->name + used, sizeof(call->name) - used, "%s%s", used ? " " : "", word);
		return EXIT_OK;
	}
	unknown_word("command", word, names);
	fprintf(stderr, "Run `bw help%s%s` for the list.\n", used ? " " : "", call->name);
	return EXIT_USAGE;
}

static int unknown_option(const struct call *call, const char *typed, const struct option *known)
{
	const char *names[MAX_OPTIONS + 1] = { 0 };

	if (optopt >= FIRST_LONG_OPTION)
		return usage_error(call, "'--%s' takes no value.", known[optopt - FIRST_LONG_OPTION].name);
	if (optopt)
		return usage_error(call, "unknown option '-%c'.", optopt);
	for (size_t i = 0; known[i].name; i++)
		names[i] = known[i].name;

	AUTO(free_text) char *word = text_format("%.*s", (int)strcspn(typed + 2, "="), typed + 2);
	const char *nearest = bw_text_nearest(word, names);

	if (nearest)
		return usage_error(call, "unknown option '%s'. Did you mean '--%s'?", typed, nearest);
	return usage_error(call, "unknown option '%s'.", typed);
}

static const char **with_value(const char **list, const char *value)
{
	size_t len = 0;

	while (list && list[len])
		len++;
	list = (const char **)must(realloc((void *)list, (len + 2) * sizeof(*list)));
	list[len] = value;
	list[len + 1] = NULL;
	return list;
}

static int take_option(struct call *call, const struct option_spec *spec, size_t index)
{
	if (spec == &directory_option && chdir(optarg))
		return complain(EXIT_USAGE, "cannot change to '%s': %s", optarg, strerror(errno));
	call->json |= spec == &json_option;
	call->version |= spec == &version_option;
	call->help |= spec == &help_option;
	call->values[index] = spec->value ? optarg : "";
	if (spec->repeats)
		call->lists[index] = with_value(call->lists[index], optarg);
	return EXIT_OK;
}

/* Read the options of call->command, and leave optind at its first operand. */
static int read_options(struct call *call, int argc, char **argv)
{
	const struct command *command = call->command;
	const struct option_spec *specs[MAX_OPTIONS];
	struct option known[MAX_OPTIONS + 1] = { 0 };
	char letters[2 * MAX_OPTIONS + 3] = "", *end = letters;
	size_t count = command_options(specs, command);
	int code = EXIT_OK, found;

	if (!command || command->wraps || command->subcommands)
		*end++ = '+';
	*end++ = ':';
	for (size_t i = 0; i < count; i++) {
		known[i] = (struct option){ specs[i]->name, specs[i]->value ? required_argument : no_argument,
			                    NULL, FIRST_LONG_OPTION + (int)i };
		if (specs[i]->letter)
			*end++ = specs[i]->letter;
		if (specs[i]->letter && specs[i]->value)
			*end++ = ':';
	}

	call_forget_options(call);
	optind = 0; /* Zero, not one, makes getopt_long() forget the last scan. */
	while (!code && (found = getopt_long(argc, argv, letters, known, NULL)) != -1) {
		if (found == ':')
			return usage_error(call, "'%s' needs a value.", argv[optind - 1]);
		if (found == '?')
			return unknown_option(call, argv[optind - 1], known);
		for (size_t i = 0; i < count; i++)
			if (found == known[i].val || found == specs[i]->letter)
				code = take_option(call, specs[i], i);
	}
	return code;
}

int call_parse(struct call *call, int argc, char **argv)
{
	for (;;) {
		int code = read_options(call, argc, argv);

		if (code)
			return code;
		argc -= optind;
		argv += optind;
		if (argc <= 0 || (call->command && !call->command->subcommands))
			break;
		if ((code = call_descend(call, argv[0])))
			return code;
	}
	call->args = (const char *const *)argv;
	call->arg_count = argc;
	if (call->help || call->version || !call->command)
		return EXIT_OK;
	if (argc < call->command->min_args)
		return usage_error(call, "an argument is missing.");
	if (call->command->max_args != ANY_NUMBER && argc > call->command->max_args)
		return usage_error(call, "unexpected argument '%s'.", argv[call->command->max_args]);
	return EXIT_OK;
}
