#include "rules/authority.h"

#include "base/grammar.h"
#include "rules/line.h"

#include <strings.h>

/* Each matches anywhere in a path, as whole components, with all that lies below it. */
static const struct {
	const char *path, *what;
} guarded[] = {
	{ ".better-workflows", "the policy" },
	{ ".git/better-workflows", "bw's ledger" },
	{ ".claude/settings.json", "where hooks are registered" },
	{ ".claude/settings.local.json", "where hooks are registered" },
	{ ".claude/plugins/installed_plugins.json", "where hooks are registered" },
	{ ".claude/plugins/known_marketplaces.json", "where hooks are registered" },
	{ ".claude/plugins/cache/libbw", "bw's plugin" },
	{ ".claude/libbw-profiles", "bw's plugin" },
	{ ".codex/hooks.json", "where hooks are registered" },
	{ ".codex/config.toml", "where hooks are registered" },
	{ ".gemini/settings.json", "where hooks are registered" },
	{ ".qwen/settings.json", "where hooks are registered" },
	{ ".pi/extensions/bw.ts", "bw's extension" },
	{ ".pi/agent/extensions/bw.ts", "bw's extension" },
	{ ".pi/settings.json", "where extensions are switched off" },
	{ ".pi/agent/settings.json", "where extensions are switched off" },
	{ ".config/bw/keys", "the person's signing key" },
};

const char *guarded_name(const char *path)
{
	for (const char *part = path; part; part = strchr(part, '/'), part += part != NULL)
		EACH_ROW(row, guarded) {
			size_t len = strlen(row->path);

			/* The usual file system of macOS ignores letter case. */
			if (*part == '.' && strncasecmp(part, row->path, len) == 0 &&
			    (!part[len] || part[len] == '/'))
				return row->what;
		}
	return NULL;
}

const char *guarded_at(size_t index)
{
	return index < COUNT(guarded) ? guarded[index].path : NULL;
}

static bool names_us(const struct args *args)
{
	EACH(operand, args->operands)
		if (str_among_n(operand->text, strcspn(operand->text, "@"), "bw libbw better-workflows"))
			return true;
	return args_flag(args, "-a --all");
}

static void match_plugin_removal(scope *s, struct step *step)
{
	static const struct command_spec specs[] = {
		{ "claude", "plugin|plugins disable|uninstall|remove", "-s --scope" },
		{ "claude", "plugin|plugins marketplace remove|rm" },
	};
	struct args args;

	EACH_ROW(spec, specs)
		if (args_match(&args, s, spec, step->program, step->words, ARGS_ALL) && names_us(&args) &&
		    !args_is_noop(&args, spec))
			step->forbidden = str_fmt(s, "%s %s", step->program, args.verb);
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
