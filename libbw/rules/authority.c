/* The commands that are the person's to run, not the agent's. */
#include "base/grammar.h"
#include "base/host.h"
#include "rules/line.h"

static bool names_us(const struct args *args)
{
	EACH(operand, args->operands)
		if (str_among_n(operand->text, strcspn(operand->text, "@"), "bw libbw better-workflows"))
			return true;
	return args_flag(args, "-a --all");
}

static void match_plugin_removal(scope *s, struct step *step)
{
	struct args args;

	EACH_HOST(host)
		for (const struct host_command *row = host->removers; row && row->verbs; row++) {
			struct command_spec spec = { host->program, row->verbs, row->value_options };

			if (args_match(&args, s, &spec, step->program, step->words, ARGS_ALL) &&
			    names_us(&args) && !args_is_noop(&args, &spec))
				step->forbidden = str_fmt(s, "%s %s", step->program, args.verb);
		}
}

static bool is_the_persons(const struct command_line *line)
{
	const struct command *command = line->command;

	EACH(given, line->options)
		if (given->spec->person_only)
			return true;
	if (command->open_operand && str_eq(line->operands.at[0], command->open_operand))
		return false;
	return command->who == PERSON || (command->who == PERSON_IF_OPERANDS && line->operands.len);
}

/* Whether some further words would make @p command, or a subcommand of it, the person's. */
static bool may_be_the_persons(const struct command *command)
{
	for (const struct command *row = command; str_starts(row->name, command->name); row++) {
		if (row->who != ANYONE)
			return true;
		for (const struct option_spec *spec = row->options; spec && spec->name; spec++)
			if (spec->person_only)
				return true;
	}
	return false;
}

static void match_own_command(scope *s, struct step *step, const char *program)
{
	struct command_line line = command_line_read(s, command_table, words_texts(s, step->words).at + 1);
	bool expands = false;

	EACH(word, words_from(step->words, 1))
		expands |= word->dynamic || word->glob;
	PUSH(s, step->own_command, line.command->name);
	strs_add_all(s, &step->own_command, line.operands.at);
	EACH(given, line.options)
		PUSH(s, step->own_command, str_fmt(s, "--%s", given->spec->name));
	/* What the shell expands may turn a --help into the value of another option. */
	if (is_the_persons(&line) && (expands || !command_line_option(&line, "help")))
		step->forbidden = str_fmt(s, "%s %s", program, line.command->name);
	else if (expands && line.mistake.kind && may_be_the_persons(line.mistake.command))
		step->opaque = "the subcommand of `bw` comes from a variable or a substitution";
}

void match_forbidden(scope *s, struct step *step)
{
	const char *program = step->words.len && str_eq(step->words.at->text, "@better-workflows/core")
	                              ? "bw"
	                              : step->program;

	if (str_starts(program, "bw-hook-"))
		step->forbidden = program;
	if (str_among(program, "bw bw.mjs better-workflows"))
		match_own_command(s, step, program);
	match_plugin_removal(s, step);
}
