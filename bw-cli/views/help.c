#include "views/help.h"

#include "output.h"

#include <string.h>

void view_usage(FILE *stream, const struct call *call)
{
	const char *form = call->command ? call->command->usage : "[-C DIR] COMMAND [ARGUMENT...]\n--version";
	const char *lead = "Usage:";

	for (form = form ? form : "";; form++, lead = "") {
		int len = (int)strcspn(form, "\n");

		fprintf(stream, "%6s bw%s%s%s%.*s\n", lead, *call->name ? " " : "", call->name,
		        len ? " " : "", len, form);
		form += len;
		if (!*form)
			break;
	}
}

static void list_commands(const char *title, const struct command *const *commands)
{
	end_line();
	say(STRONG, "%s", title);
	for (; *commands; commands++) {
		put(TYPED, "  %-18s", (*commands)->name);
		say(PLAIN, "%s", (*commands)->summary);
	}
}

static void list_options(const struct command *command)
{
	const struct option_spec *specs[MAX_OPTIONS];
	size_t count = command_options(specs, command);

	end_line();
	say(STRONG, "Options");
	for (size_t i = 0; i < count; i++) {
		const struct option_spec *spec = specs[i];
		const char letter[] = { '-', spec->letter, ',', '\0' };
		AUTO(free_text)
		char *form = text_format("%3s --%s %s", spec->letter ? letter : "", spec->name,
		                         spec->value ? spec->value : "");

		put(TYPED, "  %-22s ", form);
		say(PLAIN, "%s%s", spec->help, spec->repeats ? " (repeatable)" : "");
	}
}

static void overview(const struct call *call)
{
	say(PLAIN, "bw keeps coding agents honest: fresh evidence only, side effects at most once.");
	end_line();
	view_usage(stdout, call);
	for (const struct command_group *group = command_groups; group->title; group++)
		list_commands(group->title, group->commands);
	end_line();
	say(PLAIN, "Run `bw help COMMAND` for its options and exit codes.");
}

void view_help(const struct call *call)
{
	const struct command *command = call->command;

	if (!command) {
		overview(call);
		return;
	}
	say(PLAIN, "%s.", command->summary);
	end_line();
	view_usage(stdout, call);
	if (command->help) {
		end_line();
		say_paragraphs(command->help);
	}
	if (command->subcommands)
		list_commands("Commands", command->subcommands);
	list_options(command);
}
