/* The files before and after a run of a check, and whether they held still. */
#include "base/text.h"
#include "gate/evidence.h"
#include "rules/fresh.h"

int worktree_snapshot(struct snapshot **out, scope *s, const struct worktree *worktree)
{
	return snapshot_take(out, s, worktree->repo, &worktree->policy->ignore);
}

int worktree_snapshot_of(struct snapshot **out, scope *s, const struct worktree *worktree,
                         const char *revision)
{
	return revision ? snapshot_of_revision(out, s, worktree->repo, &worktree->policy->ignore, revision)
	                : worktree_snapshot(out, s, worktree);
}

/* A scope that names nothing, by a slip or a pattern, would stay fresh for ever. */
strs watched_paths(scope *s, const struct worktree *worktree, const char *kind, const struct snapshot *files)
{
	strs paths = policy_check(worktree->policy, kind)->scope;
	bool names_something = false;

	EACH(path, paths) {
		if (strchr(*path, '*'))
			return (strs){ 0 };
		names_something |= snapshot_id_of(s, files, *path) != NULL;
	}
	return names_something ? paths : (strs){ 0 };
}

struct content content_of(scope *s, const struct snapshot *files, strs watched)
{
	json_t *ids = watched.len ? js_object(s, "") : NULL;

	EACH_OF(path, watched)
		js_put(s, ids, path, js_text(s, snapshot_id_of(s, files, path)));
	return (struct content){ files->tree, ids, snapshot_hidden_digest(s, files, &watched) };
}

void run_open(scope *s, struct check_run *run, const struct worktree *worktree, const struct snapshot *before)
{
	const struct policy_check *own = policy_check(worktree->policy, run->kind);

	run->own_command = own->run_text && str_eq(run->selection.dir, own->cwd) &&
	                   (str_eq(run->command, own->run_text) || str_eq(run->rerun, own->run_text));
	run->definition = policy_definition(s, worktree->policy, run->kind);
	run->watched = before ? watched_paths(s, worktree, run->kind, before) : own->scope;
	if (before)
		run->before = content_of(s, before, run->watched);
}

void run_close(scope *s, struct check_run *run, const struct worktree *worktree, const struct snapshot *after)
{
	run->after = content_of(s, after, run->watched);
	run->head = repo_head(s, worktree->repo).commit;
}

static const char *why_unstable(scope *s, const struct worktree *worktree, const struct check_run *run)
{
	strs files = { 0 };

	if (run->before.tree && run->after.tree)
		snapshot_changes(&files, s, worktree->repo, run->before.tree, run->after.tree);
	return str_fmt(s,
	               "files changed while it ran%s%s. Run it again as a line of its own; output that it "
	               "always writes belongs in .gitignore or the policy's evidence.ignore",
	               files.len ? ": " : "", text_some(s, &files));
}

const char *run_complaint(scope *s, const struct worktree *worktree, const struct check_run *run)
{
	switch (run_proves(run)) {
	case BW_EVIDENCE_UNATTRIBUTED:
		return str_fmt(s, "the last run does not count, because %s",
		               str_or(run->advice, "its exit code is not known"));
	case BW_EVIDENCE_UNSTABLE:
		return why_unstable(s, worktree, run);
	case BW_EVIDENCE_FAILED:
		return str_fmt(s, "`%s` failed with exit code %lld on these files",
		               text_brief(s, str_or(run->command, ""), 120), (long long)run->exit_code.value);
	default:
		return NULL;
	}
}
