#include "views/help.h"

#include "views/parts.h"

void view_usage(FILE *stream, const struct command *command)
{
	const char *lead = "Usage:";

	for (const char *form = str_or(command->usage, "");; form++, lead = "") {
		int len = (int)strcspn(form, "\n");

		fprintf(stream, "%6s bw%s%s%s%.*s\n", lead, *command->name ? " " : "", command->name,
		        len ? " " : "", len, form);
		form += len;
		if (!*form)
			break;
	}
}

static void list_commands(scope *s, const struct command *parent)
{
	command_list list = command_subcommands(s, parent);

	EACH(each, list) {
		if ((*each)->heading || each == list.at)
			heading(str_or((*each)->heading, "Commands"));
		put(TYPED, "  %-18s", command_word(*each));
		say(PLAIN, "%s", (*each)->summary);
	}
}

static void list_options(scope *s, const struct command *command)
{
	option_specs specs = command_options(s, command);

	heading("Options");
	EACH(each, specs) {
		const struct option_spec *spec = *each;
		const char *letter = spec->letter ? str_fmt(s, "-%c,", spec->letter) : "";

		put(TYPED, "  %-22s ",
		    str_fmt(s, "%3s --%s %s", letter, spec->name, str_or(spec->value, "")));
		say(PLAIN, "%s%s", spec->help, spec->repeats ? " (repeatable)" : "");
	}
}

void view_help(scope *s, const struct command *command)
{
	say(PLAIN, "%s.", command->summary);
	end_line();
	view_usage(stdout, command);
	if (command->help) {
		end_line();
		say_paragraphs(command->help);
	}
	list_commands(s, command);
	if (command != command_table) {
		list_options(s, command);
		return;
	}
	end_line();
	say(PLAIN, "Run `bw help COMMAND` for its options and exit codes.");
}
