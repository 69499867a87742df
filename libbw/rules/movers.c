/* Commands after which the same words mean another action: `git commit && git push`. */
#include "base/path.h"
#include "rules/line.h"
#include "rules/tools.h"

#define NEW_FILES (MOVES_REFS | MOVES_VERSION)

static const struct {
	struct form form; /* With its idle options it only looks. */
	unsigned moves;
	bool needs_operand;
} rows[] = {
	{ { "git", "commit|update-ref|commit-tree", "-m -F", NULL, "--dry-run" }, MOVES_REFS },
	{ { "git", "merge|pull|reset|cherry-pick|revert|am|subtree|filter-branch|filter-repo" }, NEW_FILES },
	{ { "git", "checkout|switch|rebase|bisect|clone|init" }, NEW_FILES | MOVES_BRANCH },
	{ { "git", "branch", NULL, NULL, "-l --list --contains --merged --no-merged" },
	  MOVES_REFS | MOVES_BRANCH,
	  true },
	{ { "git", "tag", NULL, NULL, "-l --list --contains --points-at" }, MOVES_REFS, true },
	{ { "git", "symbolic-ref HEAD" }, MOVES_REFS | MOVES_BRANCH, true },
	{ { "git", "remote add|set-url|rename|remove|rm" }, MOVES_REFS },
	{ { "git", "worktree|notes add" }, MOVES_REFS },
	{ { "git", "config *", NULL, NULL, "--get --get-all --list -l" }, MOVES_REFS, true },
	{ { "git", "stash|restore|apply" }, MOVES_VERSION },
	{ { "gh", "pr checkout|merge", "-R --repo" }, NEW_FILES | MOVES_BRANCH },
	{ { "gh", "pr create|new", "-R --repo" }, MOVES_PULLS },
	{ { "gh", "repo create|fork|clone|set-default" }, MOVES_REFS },
	{ { "npm", "version", NPM }, NEW_FILES },
	{ { "pnpm", "version|changeset", PNPM }, NEW_FILES },
	{ { "yarn bun lerna changeset poetry uv hatch", "version|changeset|pm" }, NEW_FILES },
	{ { "npm pnpm", "pkg set", NPM }, MOVES_VERSION },
	{ { "cargo", "set-version|release", CARGO }, NEW_FILES },
	{ { "standard-version bumpp bumpversion bump2version bump-my-version cz" }, NEW_FILES },
};

void match_movers(scope *s, struct step *step)
{
	struct args args;

	EACH_ROW(row, rows)
		if (args_match(&args, s, &row->form, step->program, step->words, ARGS_ALL) &&
		    !args_idle(&args, &row->form) && (args.operands.len || !row->needs_operand))
			step->moves |= row->moves;
	EACH(written, step->writes)
		if (str_among(path_base(written->path.text), "package.json Cargo.toml pyproject.toml"))
			step->moves |= MOVES_VERSION;
	/* A script of the project's may commit or bump a version too. */
	if (step->may_write && !step->checks.len && !step->actions.len &&
	    !str_among(step->program, "git gh bw") && !step->moves)
		step->moves |= MOVES_UNSEEN;
}
