#include "rules/authority.h"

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

#define BW "bw bw.mjs better-workflows"
#define BW_VALUED "-C --outcome --note --kind --keys"

/* The first row that matches decides. */
static const struct {
	struct command_spec spec;
	enum { ALWAYS, NEVER, WITH_ARGUMENTS, IF_OURS } when;
} commands[] = {
	{ { BW, "attest verify", BW_VALUED }, NEVER },
	{ { BW, "init|run|hook|ui|shell|again|approve|repair|install|uninstall|key|attest", BW_VALUED, NULL,
	    "-h" } },
	{ { BW, "review waive", BW_VALUED, NULL, "-h" } },
	{ { BW, "reconcile", BW_VALUED, NULL, "-h" }, WITH_ARGUMENTS },
	{ { "claude", "plugin|plugins disable|uninstall|remove", "-s --scope" }, IF_OURS },
	{ { "claude", "plugin|plugins marketplace remove|rm" }, IF_OURS },
};

static bool names_us(const struct args *args)
{
	EACH(operand, args->operands)
		if (str_among_n(operand->text, strcspn(operand->text, "@"), "bw libbw better-workflows"))
			return true;
	return args_flag(args, "-a --all");
}

/* `--ask`, and the shorter spellings that getopt accepts for it. */
static bool asks(const struct args *args)
{
	return args_flag(args, "--ask --as --a");
}

void match_forbidden(scope *s, struct step *step)
{
	const char *program = step->words.len && str_eq(step->words.at->text, "@better-workflows/core")
	                              ? "bw"
	                              : step->program;
	struct args args;

	if (str_starts(program, "bw-hook-"))
		step->forbidden = program;
	EACH_ROW(row, commands) {
		if (!args_match(&args, s, &row->spec, program, step->words, ARGS_ALL)) {
			if (args.unsure && row == &commands[1])
				step->opaque =
				        "the subcommand of `bw` comes from a variable or a substitution";
			continue;
		}
		/* After `bw run`, a --help may belong to the command that it runs. */
		bool help =
		        args_is_noop(&args, &row->spec) && !(str_eq(args.verb, "run") && args.operands.len);
		bool applies = row->when == ALWAYS || (row->when == IF_OURS && names_us(&args)) ||
		               (row->when == WITH_ARGUMENTS && (args.operands.len || asks(&args)));

		if (applies && !help)
			step->forbidden = str_fmt(s, "%s %s", program, args.verb);
		return;
	}
}
