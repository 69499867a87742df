/* Commands after which the same words mean another action: `git commit && git push`. */
#include "base/path.h"
#include "rules/line.h"
#include "rules/tools.h"

#define COMMITS (MOVES_REFS | MOVES_COMMIT)
#define NEW_FILES (COMMITS | MOVES_VERSION)
#define SWITCHES (MOVES_REFS | MOVES_VERSION | MOVES_BRANCH)
#define RELEASES (NEW_FILES | MOVES_TAGS)

static const struct {
	struct form form; /* With its idle options it only looks. */
	unsigned moves, renews;
	bool needs_operand;
	const char *needs; /* Options of which one must be given. */
} rows[] = {
	{ { "git", "commit", "-m -F", NULL, "--dry-run" }, COMMITS, COMMITS },
	{ { "git", "update-ref|commit-tree", "-m -F" }, COMMITS },
	{ { "git", "merge|pull|reset|cherry-pick|revert|am|subtree|filter-branch|filter-repo" }, NEW_FILES },
	{ { "git", "checkout|switch" }, SWITCHES },
	{ { "git", "rebase|bisect|clone|init" }, NEW_FILES | MOVES_BRANCH },
	{ { "git", "branch", NULL, NULL, "-l --list --contains --merged --no-merged" },
	  MOVES_REFS,
	  .needs_operand = true },
	{ { "git", "branch" },
	  MOVES_REFS | MOVES_BRANCH,
	  .needs = "-m -M --move -u --set-upstream-to --unset-upstream" },
	{ { "git", "tag", NULL, NULL, "-l --list --contains --points-at" },
	  MOVES_REFS | MOVES_TAGS,
	  .needs_operand = true },
	{ { "git", "symbolic-ref HEAD" }, MOVES_REFS | MOVES_BRANCH, .needs_operand = true },
	{ { "git", "remote add|set-url|rename|remove|rm" }, MOVES_REFS },
	{ { "git", "worktree add" }, MOVES_REFS | MOVES_WORKTREE },
	{ { "git", "notes add" }, MOVES_REFS },
	{ { "git", "config *", NULL, NULL, "--get --get-all --list -l" }, MOVES_REFS, .needs_operand = true },
	{ { "git", "stash|restore|apply" }, MOVES_VERSION },
	{ { "gh", "pr checkout|merge", "-R --repo" }, NEW_FILES | MOVES_BRANCH },
	{ { "gh", "pr create|new", "-R --repo" }, MOVES_PULLS },
	{ { "gh", "repo create|fork|clone|set-default" }, MOVES_REFS },
	{ { "npm pnpm", "version", NPM }, RELEASES, MOVES_VERSION, true },
	{ { "npm pnpm", "version", NPM, "--no-git-tag-version --git-tag-version" }, RELEASES, COMMITS, true },
	{ { "pnpm", "changeset", PNPM }, RELEASES },
	{ { "yarn bun lerna changeset", "version|changeset|pm" }, RELEASES },
	{ { "poetry uv hatch", "version" }, MOVES_VERSION, MOVES_VERSION, true },
	{ { "uv", "version" }, MOVES_VERSION, MOVES_VERSION, .needs = "--bump" },
	{ { "npm pnpm", "pkg set", NPM }, MOVES_VERSION },
	{ { "cargo", "set-version|release", CARGO }, RELEASES },
	{ { "standard-version bumpp bumpversion bump2version bump-my-version cz" }, RELEASES },
};

void match_movers(scope *s, struct step *step)
{
	struct args args;

	EACH_ROW(row, rows)
		if (args_match(&args, s, &row->form, step->program, step->words, ARGS_ALL) &&
		    !args_idle(&args, &row->form) && (args.operands.len || !row->needs_operand) &&
		    (!row->needs || args_flag(&args, row->needs))) {
			step->moves |= row->moves;
			step->renews |= row->renews;
		}
	EACH(written, step->writes)
		if (str_among(path_base(written->path.text), "package.json Cargo.toml pyproject.toml"))
			step->moves |= MOVES_VERSION;
	/* A script of the project's may commit or bump a version too. */
	if (step->may_write && !step->checks.len && !step->actions.len &&
	    !str_among(step->program, "git gh bw") && !step->moves)
		step->moves |= MOVES_UNSEEN;
}
