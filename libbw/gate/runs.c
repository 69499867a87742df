/* The files before and after a run of a check, and whether they held still. */
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/evidence.h"
#include "project/test_paths.h"
#include "rules/fresh.h"
#include "rules/whole.h"

enum { MOST_LOGS = 16, MOST_NAMES = 50 };

static const char *logs_file(scope *s, const struct worktree *worktree)
{
	return path_join(s, worktree->repo->state_dir,
	                 str_fmt(s, "check-logs%s%s", *worktree->repo->worktree_name ? "." : "",
	                         worktree->repo->worktree_name));
}

static strs logs_of(scope *s, const struct worktree *worktree)
{
	return strs_split(s, file_read_line(s, logs_file(s, worktree)), "\n");
}

void worktree_note_log(scope *s, const struct worktree *worktree, const char *path)
{
	const char *name = path_inside(path_real(s, path), worktree->repo->root);

	if (!name || path_exists(path) || strpbrk(name, "*?[\\\n") ||
	    !str_among(strrchr(name, '.'), ".log .out .err .txt .tap .output") ||
	    git_ask(s, worktree->repo->root, LIST("check-ignore", "--", name)) ||
	    git_committed(s, worktree->repo, name))
		return;
	strs logs = logs_of(s, worktree);

	strs_add_once(s, &logs, name);
	if (logs.len > MOST_LOGS)
		REMOVE(logs, logs.at[0]);
	const char *text = strs_join(s, &logs, "\n");

	file_replace(s, logs_file(s, worktree), text, strlen(text), 0);
}

static const strs *left_out(scope *s, const struct worktree *worktree)
{
	strs paths = { 0 };

	strs_add_all(s, &paths, worktree->policy->ignore.at);
	strs_add_all(s, &paths, logs_of(s, worktree).at);
	return COPY(s, paths);
}

int worktree_snapshot(struct snapshot **out, scope *s, const struct worktree *worktree)
{
	return snapshot_take(out, s, worktree->repo, left_out(s, worktree));
}

int worktree_snapshot_of(struct snapshot **out, scope *s, const struct worktree *worktree,
                         const char *revision)
{
	return revision ? snapshot_of_revision(out, s, worktree->repo, left_out(s, worktree), revision)
	                : worktree_snapshot(out, s, worktree);
}

/* A scope that names nothing, by a slip or a pattern, would stay fresh for ever. */
strs scoped_paths(scope *s, const struct worktree *worktree, const char *kind, const struct snapshot *files)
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

struct content content_of(scope *s, const struct snapshot *files, strs scoped)
{
	json_t *ids = scoped.len ? js_object(s, "") : NULL;

	EACH_OF(path, scoped)
		js_put(s, ids, path, js_text(s, snapshot_id_of(s, files, path)));
	return (struct content){ files->tree, ids, snapshot_hidden_digest(s, files, &scoped) };
}

static bool hold_all_tests(scope *s, const char *dir, strs paths)
{
	if (!paths.len || FIND(path, paths, *path == '-' || !path_exists(path_join(s, dir, path))))
		return false;
	struct child git = { LIST("ls-files", "-z", "--cached", "--others", "--exclude-standard"), dir };
	strs files = git_must(s, &git) < 0 ? (strs){ 0 } : strs_fields(s, &git.out);

	return FIND(name, files, path_is_test(name)) &&
	       !FIND(name, files, path_is_test(name) && !path_matches_any(name, &paths));
}

struct coverage run_coverage(scope *s, const struct worktree *worktree, const char *kind,
                             const struct step *step, const char *dir)
{
	struct project_view project = { worktree->repo->root, &files_on_disk,
		                        str_eq(kind, "test") ? hold_all_tests : NULL };

	return coverage_of(s, &project, policy_check(worktree->policy, kind), step, dir);
}

void run_open(scope *s, struct check_run *run, const struct worktree *worktree, const struct snapshot *before,
              const struct step *step, const char *dir)
{
	const struct policy_check *own = policy_check(worktree->policy, run->kind);

	run->own_command = own->run_text && str_eq(run->selection.dir, own->cwd) &&
	                   (str_eq(run->command, own->run_text) ||
	                    (str_eq(run->rerun, own->run_text) && !(step && step->variables.len)));
	if (run->own_command)
		run->coverage = coverage_of_all(s, own);
	else if (step)
		run->coverage = run_coverage(s, worktree, run->kind, step, dir);
	else
		run->coverage = (struct coverage){ own->whole, .needed = coverage_of_all(s, own).needed };
	run->definition = policy_definition(s, worktree->policy, run->kind);
	run->scoped = before ? scoped_paths(s, worktree, run->kind, before) : own->scope;
	if (before)
		run->before = content_of(s, before, run->scoped);
}

static const char *storable_name(scope *s, const char *text)
{
	return text ? str_clip(s, mask_text(s, text), 300) : NULL;
}

static struct test_summary *storable_tests(scope *s, const struct test_summary *tests)
{
	struct test_summary kept = *tests;

	kept.failures = (test_names){ 0 };
	EACH_OF(test, tests->failures)
		if (kept.failures.len < MOST_NAMES)
			PUSH(s, kept.failures,
			     COPY(s, (struct test_name){ storable_name(s, test->name),
			                                 storable_name(s, test->file),
			                                 storable_name(s, test->title) }));
	return COPY(s, kept);
}

void run_close(scope *s, struct check_run *run, const struct worktree *worktree, const struct snapshot *after,
               const struct call_end *end)
{
	run->after = content_of(s, after, run->scoped);
	run->head = repo_head(s, worktree->repo).commit;
	if (end->tests && check_runs_tests(worktree->policy, run->kind))
		run->tests = storable_tests(s, end->tests);
	run->no_summary = end->output_seen && !end->tests && end->exit_code;
	run_take_outcome(s, run, end);
	run_add_caveats(s, run, worktree, end->tests);
}

const char *tests_text(scope *s, const struct test_summary *tests)
{
	return str_fmt(s, "%s%lld passed%s",
	               tests->failed ? str_fmt(s, "%lld failed, ", (long long)tests->failed) : "",
	               (long long)tests->passed,
	               tests->skipped ? str_fmt(s, ", %lld skipped", (long long)tests->skipped) : "");
}

static const char *why_failed(scope *s, const struct check_run *run)
{
	const char *command = text_brief(s, str_or(run->command, ""), 120);
	strs names = { 0 };

	if (!run->tests || !run->tests->failed)
		return str_fmt(s, "`%s` failed with exit code %lld", command,
		               (long long)run->exit_code.value);
	EACH_OF(test, run->tests->failures)
		PUSH(s, names, str_or(test->name, ""));
	return str_fmt(s, "`%s` had %s%s", command, tests_text(s, run->tests),
	               names.len ? str_fmt(s, " (%s)", text_some(s, &names)) : "");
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
		return why_failed(s, run);
	default:
		return NULL;
	}
}
