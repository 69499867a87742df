/* From the words of a command line to a call, and what to say when they are wrong. */
#include "command.h"
#include "output.h"
#include "views/help.h"

#include <errno.h>
#include <unistd.h>

const char *option(const struct call *call, const char *name)
{
	return command_line_option(&call->line, name);
}

const char *const *option_list(const struct call *call, const char *name)
{
	strs values = { 0 };

	EACH(given, call->line.options)
		if (str_eq(given->spec->name, name))
			PUSH(call->s, values, given->value);
	return values.at;
}

int usage_error(const struct call *call, const char *format, ...)
{
	note("%s", FORMATTED(format));
	view_usage(stderr, call->line.command);
	return EXIT_USAGE;
}

int unknown_word(const char *what, const char *word, const char *const *names)
{
	const char *nearest = bw_text_nearest(word, names);

	if (nearest)
		return complain(EXIT_USAGE, "unknown %s '%s'. Did you mean '%s'?", what, word, nearest);
	return complain(EXIT_USAGE, "unknown %s '%s'.", what, word);
}

int unknown_command(scope *s, const struct command *parent, const char *word)
{
	command_list choices = command_subcommands(s, parent);
	strs names = { NEW(s, const char *) };

	EACH(choice, choices)
		PUSH(s, names, command_word(*choice));
	unknown_word("command", word, names.at);
	fprintf(stderr, "Run `bw help%s%s` for the list.\n", *parent->name ? " " : "", parent->name);
	return EXIT_USAGE;
}

static int unknown_option(const struct call *call, const char *typed)
{
	option_specs known = command_options(call->s, call->line.command);
	const char *name = str_after(typed, "--");
	strs names = { 0 };

	EACH(spec, known)
		PUSH(call->s, names, (*spec)->name);
	const char *nearest =
	        name ? bw_text_nearest(str_part(call->s, name, strcspn(name, "=")), names.at) : NULL;

	if (nearest)
		return usage_error(call, "unknown option '%s'. Did you mean '--%s'?", typed, nearest);
	return usage_error(call, "unknown option '%s'.", typed);
}

static int report_mistake(struct call *call, const struct mistake *mistake)
{
	call->line.command = mistake->command;
	if (mistake->kind == UNKNOWN_COMMAND)
		return unknown_command(call->s, mistake->command, mistake->word);
	if (mistake->kind == MISSING_VALUE)
		return usage_error(call, "'%s' needs a value.", mistake->word);
	if (mistake->kind == UNWANTED_VALUE)
		return usage_error(call, "'--%s' takes no value.", mistake->word);
	return unknown_option(call, mistake->word);
}

int call_parse(struct call *call, const char *const *words)
{
	call->line = command_line_read(call->s, command_table, words);
	call->args = call->line.operands.at;
	call->arg_count = (int)call->line.operands.len;
	call->json = option(call, "json");

	const struct command *command = call->line.command;

	if (call->line.mistake.kind)
		return report_mistake(call, &call->line.mistake);
	for (const char *const *dir = option_list(call, "directory"); dir && *dir; dir++)
		if (chdir(*dir))
			return complain(EXIT_USAGE, "cannot change to '%s': %s", *dir, strerror(errno));
	if (option(call, "help") || option(call, "version"))
		return EXIT_OK;
	if (call->arg_count < command->min_args)
		return usage_error(call, "an argument is missing.");
	if (command->max_args != ANY_NUMBER && call->arg_count > command->max_args)
		return usage_error(call, "unexpected argument '%s'.", call->args[command->max_args]);
	return EXIT_OK;
}
