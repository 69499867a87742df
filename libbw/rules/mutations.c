/* Commands after which the same words mean another action: `git commit && git push`. */
#include "base/path.h"
#include "rules/line.h"
#include "shell/tools.h"

#define COMMITS (CHANGES_REFS | CHANGES_COMMIT)
#define NEW_FILES (COMMITS | CHANGES_VERSION)
#define SWITCHES (CHANGES_REFS | CHANGES_VERSION | CHANGES_BRANCH)
#define RELEASES (NEW_FILES | CHANGES_TAGS)

static const struct {
	struct command_spec spec; /* With its no-op options it only looks. */
	unsigned changes, always_changes;
	bool needs_operand;
	const char *needs; /* Options of which one must be given. */
} rows[] = {
	{ { "git", "commit", "-m -F", NULL, "--dry-run" }, COMMITS, COMMITS },
	{ { "git", "update-ref|commit-tree", "-m -F" }, COMMITS },
	{ { "git", "merge|pull|reset|cherry-pick|revert|am|subtree|filter-branch|filter-repo" }, NEW_FILES },
	{ { "git", "checkout|switch" }, SWITCHES },
	{ { "git", "rebase|bisect|clone|init" }, NEW_FILES | CHANGES_BRANCH },
	{ { "git", "branch", NULL, NULL, "-l --list --contains --merged --no-merged" },
	  CHANGES_REFS,
	  .needs_operand = true },
	{ { "git", "branch" },
	  CHANGES_REFS | CHANGES_BRANCH,
	  .needs = "-m -M --move -u --set-upstream-to --unset-upstream" },
	{ { "git", "tag", NULL, NULL, "-l --list --contains --points-at" },
	  CHANGES_REFS | CHANGES_TAGS,
	  .needs_operand = true },
	{ { "git", "symbolic-ref HEAD" }, CHANGES_REFS | CHANGES_BRANCH, .needs_operand = true },
	{ { "git", "remote add|set-url|rename|remove|rm" }, CHANGES_REFS },
	{ { "git", "worktree add" }, CHANGES_REFS | CHANGES_WORKTREE },
	{ { "git", "notes add" }, CHANGES_REFS },
	{ { "git", "config *", NULL, NULL, "--get --get-all --list -l" },
	  CHANGES_REFS,
	  .needs_operand = true },
	{ { "git", "stash|restore|apply" }, CHANGES_VERSION },
	{ { "gh", "pr checkout|merge", "-R --repo" }, NEW_FILES | CHANGES_BRANCH },
	{ { "glab", "mr checkout", "-R --repo" }, NEW_FILES | CHANGES_BRANCH },
	{ { "gh glab", "pr|mr create|new", "-R --repo" }, CHANGES_PULLS },
	{ { "gh", "repo create|fork|clone|set-default" }, CHANGES_REFS },
	{ { "npm pnpm", "version", NPM }, RELEASES, CHANGES_VERSION, true },
	{ { "npm pnpm", "version", NPM, "--no-git-tag-version --git-tag-version" }, RELEASES, COMMITS, true },
	{ { "pnpm", "changeset", PNPM }, RELEASES },
	{ { "yarn bun lerna changeset", "version|changeset|pm" }, RELEASES },
	{ { "poetry uv hatch", "version" }, CHANGES_VERSION, CHANGES_VERSION, true },
	{ { "uv", "version" }, CHANGES_VERSION, CHANGES_VERSION, .needs = "--bump" },
	{ { "npm pnpm", "pkg set", NPM }, CHANGES_VERSION },
	{ { "cargo", "set-version|release", CARGO }, RELEASES },
	{ { "standard-version bumpp bumpversion bump2version bump-my-version cz np release-it" }, RELEASES },
};

static const char *branch_checked_out(scope *s, const struct step *step)
{
	static const struct command_spec spec = { "git", "checkout|switch",
		                                  "-b -B -c -C --create --force-create --orphan", NULL,
		                                  "-d --detach -t --track" };
	struct args args;

	if (!args_match(&args, s, &spec, step->program, step->words, ARGS_ALL))
		return NULL;
	const struct sh_word *name = args_value(&args, spec.value_options);

	if (!name && args.operands.len == 1 && !args_is_noop(&args, &spec) &&
	    !strs_has((strs[]){ words_texts(s, step->words) }, "--"))
		name = args.operands.at;
	return name && !name->dynamic && !strchr("-@.", *name->text) ? name->text : NULL;
}

void match_mutations(scope *s, struct step *step)
{
	struct args args;

	EACH_ROW(row, rows)
		if (args_match(&args, s, &row->spec, step->program, step->words, ARGS_ALL) &&
		    !args_is_noop(&args, &row->spec) && (args.operands.len || !row->needs_operand) &&
		    (!row->needs || args_flag(&args, row->needs))) {
			step->changes |= row->changes;
			step->always_changes |= row->always_changes;
		}
	if (step->changes & CHANGES_BRANCH)
		step->switches_to = branch_checked_out(s, step);
	EACH(written, step->writes)
		if (str_among(path_base(written->path.text), "package.json Cargo.toml pyproject.toml"))
			step->changes |= CHANGES_VERSION;
	/* A script of the project's may commit or bump a version too. */
	if (step->may_write && !step->checks.len && !step->actions.len &&
	    !str_among(step->program, "git gh bw") && !step->changes)
		step->changes |= CHANGES_UNSEEN;
}
