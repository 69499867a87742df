#include "views/help.h"
#include "command.h"
#include "document.h"
#include "output.h"

static json_t *describe_options(const struct command *command)
{
	const struct option_spec *specs[MAX_OPTIONS];
	size_t count = command_options(specs, command);
	json_t *options = must(json_array());

	for (size_t i = 0; i < count; i++) {
		const char letter[] = { specs[i]->letter, '\0' };

		json_array_append_new(options, must(json_pack("{ss ss? ss? ss}", "name", specs[i]->name,
		                                              "letter", *letter ? letter : NULL, "value",
		                                              specs[i]->value, "help", specs[i]->help)));
	}
	return options;
}

static json_t *describe(const struct command *command) // NOLINT(misc-no-recursion): as deep as the table
{
	json_t *subcommands = must(json_array());

	for (const struct command *const *sub = command->subcommands; sub && *sub; sub++)
		json_array_append_new(subcommands, describe(*sub));
	return must(json_pack("{ss ss ss? ss? so so}", "name", command->name, "summary", command->summary,
	                      "usage", command->usage, "help", command->help, "options",
	                      describe_options(command), "commands", subcommands));
}

static json_t *describe_all(void)
{
	json_t *commands = must(json_array());

	for (const struct command_group *group = command_groups; group->title; group++) {
		for (const struct command *const *command = group->commands; *command; command++) {
			json_t *entry = describe(*command);

			json_object_set_new(entry, "group", json_string(group->title));
			json_array_append_new(commands, entry);
		}
	}
	return must(json_pack("{so so}", "options", describe_options(NULL), "commands", commands));
}

static int run(const struct call *call)
{
	struct call topic = { 0 };

	for (int i = 0; i < call->arg_count; i++)
		if (call_descend(&topic, call->args[i]))
			return EXIT_USAGE;
	if (call->json) {
		json_auto_t *description = topic.command ? describe(topic.command) : describe_all();

		print_json(description);
	} else {
		view_help(&topic);
	}
	return EXIT_OK;
}

const struct command help_command = {
	.name = "help",
	.summary = "List the commands, or explain one",
	.usage = "[--json] [COMMAND]",
	.help = "With --json, prints the commands and their options for other tools to read.",
	.max_args = ANY_NUMBER,
	.json = true,
	.run = run,
};
