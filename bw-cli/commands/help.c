#include "views/help.h"
#include "command.h"
#include "document.h"

static json_t *describe_options(scope *s, const struct command *command)
{
	option_specs specs = command_options(s, command);
	json_t *options = js_array(s);

	EACH(each, specs) {
		const struct option_spec *spec = *each;
		const char *letter = spec->letter ? str_part(s, &spec->letter, 1) : NULL;

		js_add(s, options,
		       js_object(s, "name:s letter:s value:s help:s personOnly:B", spec->name, letter,
		                 spec->value, spec->help, spec->person_only));
	}
	return options;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the table
static json_t *describe(scope *s, const struct command *command, const char *group)
{
	static const char *const who[] = {
		[PERSON] = "person", [PERSON_IF_OPERANDS] = "person-if-operands", [ANYONE] = "anyone"
	};
	command_list list = command_subcommands(s, command);
	json_t *subcommands = js_array(s);
	const char *heading = NULL;

	EACH(each, list) {
		heading = str_or((*each)->heading, heading);
		js_add(s, subcommands, describe(s, *each, heading));
	}
	if (command == command_table)
		return js_object(s, "options:o commands:o", describe_options(s, command), subcommands);
	return js_object(s, "name:s summary:s usage:s help:s who:s options:o commands:o group:S",
	                 command_word(command), command->summary, command->usage, command->help,
	                 who[command->who], describe_options(s, command), subcommands, group);
}

int run_help(const struct call *call)
{
	const struct command *topic = command_table;

	EACH(word, call->line.operands) {
		const struct command *parent = topic;

		if (!(topic = command_subcommand(call->s, parent, *word)))
			return unknown_command(call->s, parent, *word);
	}
	if (call->json)
		print_json(describe(call->s, topic, NULL));
	else
		view_help(call->s, topic);
	return EXIT_OK;
}
