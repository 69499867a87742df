/* What rules/caveats.c needs to know about a run: its baseline, and the files then and now. */
#include "rules/caveats.h"

#include "base/path.h"
#include "base/text.h"
#include "gate/evidence.h"

struct past {
	const struct worktree *worktree;
	const char *tree;
	const strs *changed;
	strs paths, texts; /* Those that have been read. Each costs a process. */
};

static const char *read_past(scope *s, const char *wanted, void *arg)
{
	struct past *past = arg;
	const char *path = path_inside(path_clean(s, wanted), past->worktree->repo->root);

	if (!path || !strs_has(past->changed, path))
		return files_on_disk.read(s, wanted, files_on_disk.arg);
	for (size_t i = 0; i < past->paths.len; i++)
		if (str_eq(past->paths.at[i], path))
			return past->texts.at[i];
	PUSH(s, past->paths, path);
	PUSH(s, past->texts, snapshot_file_text(s, past->worktree->repo, past->tree, path));
	return LAST(past->texts);
}

static const struct check_run *run_before(scope *s, const struct worktree *worktree, const char *kind)
{
	const struct ledger_state *state = worktree->ledger->state;
	const char *name = worktree->repo->worktree_name;
	const struct check_history *newest = FIND(
	        history, state->histories, str_eq(history->kind, kind) && str_eq(history->worktree, name));
	const struct acceptance *accepted = state_acceptance(state, name);

	return newest && !(accepted && accepted->where > newest->other) ? run_at(s, worktree, newest->other)
	                                                                : NULL;
}

/* A person's run is compared like those of the session at work. */
static const struct session *session_for(const struct worktree *worktree, const struct check_run *run)
{
	return run->who.session
	               ? worktree_session(worktree, &run->who)
	               : FIND(each, worktree->ledger->state->sessions,
	                      !each->ended && str_eq(each->who.worktree, worktree->repo->worktree_name));
}

static bool is_unsettled(const struct check_run *run)
{
	return FIND(caveat, run->caveats, caveat_is_serious(caveat)) ||
	       FIND(suspect, run->baseline->suspects, suspect->silenced);
}

static bool changes_between(strs *out, scope *s, const struct worktree *worktree, const char *from,
                            const char *to)
{
	return !from || str_eq(from, to) || snapshot_changes(out, s, worktree->repo, from, to);
}

/* Whether @p session began on the very files on which an earlier one left tests failing. */
static bool takes_over(scope *s, const struct worktree *worktree, const struct session *session,
                       const struct check_run *before)
{
	return session && before->baseline->suspects.len && str_eq(before->after.tree, session->tree) &&
	       changes_between(&(strs){ 0 }, s, worktree, before->baseline->tree, session->tree);
}

/* The session's starting files, so that a commit hides nothing. A serious caveat keeps its baseline for later
 * sessions, and so does a failure that the next session takes over. */
static struct baseline *baseline_for(scope *s, const struct worktree *worktree, const struct check_run *run,
                                     const struct check_run *before)
{
	const struct session *session = session_for(worktree, run);
	const struct acceptance *accepted =
	        state_acceptance(worktree->ledger->state, worktree->repo->worktree_name);
	struct snapshot *found;

	if (before && before->baseline &&
	    (is_unsettled(before) || (session && str_eq(before->baseline->session, session->who.session))))
		return before->baseline;
	if (before && before->baseline && takes_over(s, worktree, session, before)) {
		before->baseline->session = session->who.session;
		return before->baseline;
	}
	if (!session)
		return NULL;
	const char *tree = accepted && strcmp(str_or(accepted->at, ""), str_or(session->at, "")) > 0
	                           ? accepted->tree
	                           : session->tree;

	if (!tree && session->head && worktree_snapshot_of(&found, s, worktree, session->head) == 0)
		tree = found->tree;
	return tree ? COPY(s, (struct baseline){ tree, session->who.session }) : NULL;
}

void run_add_caveats(scope *s, struct check_run *run, const struct worktree *worktree,
                     const struct test_summary *tests)
{
	const struct check_run *before = run_before(s, worktree, run->kind);
	const struct policy_check *own = policy_check(worktree->policy, run->kind);
	struct project_change change = { worktree->repo->root, .now = &files_on_disk };

	if (!(run->baseline = baseline_for(s, worktree, run, before)))
		return;
	caveat_list earlier =
	        before && before->baseline == run->baseline ? before->caveats : (caveat_list){ 0 };
	struct past past = { worktree, run->baseline->tree, &change.changed };

	/* A snapshot that was pruned costs detail, so what was known stays as it is. */
	if (!changes_between(&change.changed, s, worktree, past.tree, run->after.tree)) {
		run->caveats = earlier;
		return;
	}
	changes_between(&change.changed_since_failure, s, worktree, run->baseline->failed_tree,
	                run->after.tree);
	change.then = &(struct file_source){ read_past, &past };
	if (own->run_text)
		PUSH(s, change.commands,
		     str_eq(own->cwd, ".")
		             ? own->run_text
		             : str_fmt(s, "cd %s && %s", text_quote(s, own->cwd), own->run_text));
	strs_add_once(s, &change.commands, str_or(run->rerun, run->command));
	run_find_caveats(s, run, tests, &change, earlier);

	const struct session *session = session_for(worktree, run);

	EACH_OF(caveat, run->caveats) {
		const struct caveat *twin =
		        FIND(each, earlier,
		             each->type == caveat->type && str_eq(each->test, caveat->test) &&
		                     str_eq(each->file, caveat->file));

		caveat->session = twin ? twin->session : session ? session->who.session : NULL;
	}
}
