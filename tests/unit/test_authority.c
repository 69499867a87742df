/* The person's commands and files. */
#include "lines.h"
#include "rules/guarded_paths.h"

static const char *forbidden_in(scope *s, const char *given)
{
	struct line line = line_under(s, NULL, given);

	EACH(step, line.steps)
		if ((*step)->forbidden)
			return (*step)->forbidden;
	return line.opaque ? "opaque" : "";
}

static const struct row commands[] = {
	{ "bw init", "bw init" },
	{ "bw -C status --json approve a1", "bw approve" },
	{ "sudo /opt/bw/bin/bw repair --yes", "bw repair" },
	{ "bw run --kind test -- make --help", "bw run" },
	{ "bw reconcile --outcome failed a1", "bw reconcile" },
	{ "bw reconcile --ask", "bw reconcile" },
	{ "bw attest HEAD", "bw attest" },
	{ "bw review waive r1", "bw review waive" },
	{ "bw --directory . run --kind test -- true", "bw run" },
	{ "bw review --dir . waive r1", "bw review waive" },
	{ "bw -hC. -- again a1", "" },
	{ "bw -C. -- again a1", "bw again" },
	{ "bw run --kind --help true", "bw run" },
	{ "bw shell claude-code --help", "bw shell" },
	{ "bw init $option --help", "bw init" },
	{ "bw attest --keys verify", "bw attest" },
	{ "bw attest --k keys verify", "" },
	{ "node bin/bw.mjs --note status reconcile a1", "bw.mjs reconcile" },
	{ "bw review \"$verb\" r1", "opaque" },
	{ "bw --$option . again a1", "opaque" },
	{ "bw task \"$verb\"", "" },
	{ "bw -C \"$dir\" status", "" },
	{ "sh -c 'bw again a1'", "bw again" },
	{ "node bin/bw.mjs init", "bw.mjs init" },
	{ "npx @better-workflows/core@1 init", "bw init" },
	{ "libexec/bw/bw-hook-claude < event", "bw-hook-claude" },
	{ "claude plugin disable bw@libbw", "claude disable" },
	{ "bw \"$verb\"", "opaque" },
	{ "bw init --help", "" },
	{ "bw help init", "" },
	{ "bw reconcile --json", "" },
	{ "bw attest verify HEAD", "" },
	{ "bw check test", "" },
	{ "bw explain bw init", "" },
	{ "bw -C init status", "" },
	{ "claude plugin disable other", "" },
	{ "grep -rn bw init", "" },
	{ "npm run bw", "" },
	{ "git commit -m 'bw init'", "" },
};

static const char *own_command_in(scope *s, const char *given)
{
	struct line line = line_under(s, NULL, given);

	return strs_join(s, &LAST(line.steps)->own_command, "|");
}

static const struct row own_commands[] = {
	{ "bw --dir . task -C . new login --go 'a b' --scope=src",
	  "task new|login|--directory|--directory|--goal|--scope" },
	{ "bw review lens --f x r1 -- --risk", "review lens|r1|--risk|--file" },
	{ "bw explain git push --force", "explain|git|push|--force" },
	{ "git status", "" },
};

static const char *guarded_as(scope *s, const char *given)
{
	(void)s;
	return str_or(guarded_name(given), "");
}

static const struct row paths[] = {
	{ ".better-workflows", "the policy" },
	{ "/srv/app/.Better-Workflows/policy.json", "the policy" },
	{ ".git/better-workflows/ledger.jsonl", "bw's ledger" },
	{ "/home/a/.claude/settings.json", "where hooks are registered" },
	{ ".better-workflows-notes", "" },
	{ "docs/not.better-workflows", "" },
	{ ".git/info/exclude", "" },
	{ ".claude/commands/ship.md", "" },
};

int main(void)
{
	return RUN_ROWS(commands, forbidden_in) + RUN_ROWS(own_commands, own_command_in) +
	               RUN_ROWS(paths, guarded_as) >
	       0;
}
