/* A check that the caller runs itself. */
#include "api/handles.h"
#include "base/mask.h"
#include "base/path.h"
#include "base/platform.h"

#include "base/text.h"

#include "gate/gate.h"

#include <fcntl.h>
#include <unistd.h>

struct bw_run {
	scope *s;
	struct worktree *worktree;
	strs argv;
	const char *dir, *command, *log;
	struct check_run record;
	bool selects_by_variable, ended;
};

/* The same words typed by an agent get the same tool and arguments, so either run can narrow the other. */
static const struct step *describe(scope *s, bw_run *run, const char *kind)
{
	const char *text = mask_text(s, run->command),
	           *dir = path_inside(run->dir, run->worktree->repo->root);
	struct line line = line_read(s, run->worktree->policy, text, strlen(text), NULL, NULL);
	struct check named = { .tool = path_base(run->argv.at[0]) };

	strs_add_all(s, &named.args, mask_words(s, run->argv.at).at + 1);
	EACH(step, line.steps)
		EACH(check, (*step)->checks)
			named = line.steps.len == 1 && str_eq(check->kind, kind) && check->tool ? *check
			                                                                        : named;
	run->record.command = str_clip(s, text, 500);
	run->record.selection = (struct selection){ named.tool, dir, named.args };
	run->record.rerun =
	        dir && !str_eq(dir, ".") ? str_fmt(s, "cd %s && %s", text_quote(s, dir), text) : NULL;
	return line.steps.len == 1 ? line.steps.at[0] : NULL;
}

/* Better to hear of a ledger that cannot take the result now than after a long run. Gives the folder for
 * logs. */
static int prepare_ledger(const char **logs, scope *s, struct worktree *worktree)
{
	int code = worktree_lock(s, worktree);

	*logs = path_join(s, worktree->repo->state_dir, "logs");
	if (code == 0)
		worktree_note_policy(s, worktree, &person);
	if (code == 0 && (code = ledger_close(s, worktree->ledger)) == 0)
		return dir_make(s, *logs, 0700);
	const char *cause = str_copy(s, s->message);

	/* In a sandbox the result waits in the spool. */
	if (code != BW_EIO || !(*logs = spool_dir(s, worktree->repo)))
		return fail(s, code, "%s", cause);
	return worktree_read_sound(s, worktree);
}

static int begin(bw_run **out, scope *s, const bw_repo *repo, const char *kind, const char *const *argv,
                 const char *dir)
{
	bw_run *run = NEW(s, bw_run);
	/* A copy of its own, since the run may outlive the repository's handle. */
	const struct repo *copy = repo_at(s, str_copy(s, repo->repo->root));
	struct snapshot *before;

	if (!copy)
		return fail(s, BW_ENOREPO, "%s is no longer a Git work tree", repo->repo->root);
	struct worktree *worktree = worktree_open(s, copy, &person);

	TRY(known_check(s, worktree, kind));
	const struct policy_check *own = policy_check(worktree->policy, kind);

	*run = (bw_run){ s, worktree, argv ? (strs){ 0 } : own->run,
		         .record = { worktree_actor(worktree, &person), str_copy(s, kind), .blamed = true } };
	for (const char *const *word = argv; word && *word; word++)
		PUSH(s, run->argv, str_copy(s, *word));
	if (!run->argv.len)
		return argv ? fail(s, BW_EINVAL, "give a command to run")
		            : fail(s, BW_EREFUSED,
		                   "the policy names no command for %s; a person can give it a \"run\" in %s",
		                   kind, BW_POLICY_PATH);
	run->dir = path_real(s, dir ? dir : path_join(s, worktree->repo->root, str_or(own->cwd, ".")));
	if (!path_is_dir(run->dir))
		return fail(s, BW_ENOTFOUND, "the folder %s, where %s runs, does not exist", run->dir, kind);
	run->command = argv ? text_quote_all(s, run->argv.at) : own->run_text;
	TRY(prepare_ledger(&run->log, s, worktree));
	run->log = str_fmt(s, "%s/%s-%.8s.log", run->log, kind, hash_uuid(s));

	/* Stop tells an agent to type `bw check`, so such a run belongs to its session. */
	const struct session *session =
	        argv ? NULL : session_of_process(s, worktree->ledger->state, getpid());

	if (session)
		run->record.who = worktree_actor(worktree, &session->who);
	for (char **variable = platform_environment(); *variable; variable++)
		run->selects_by_variable |= runner_reads_variable(*variable, strcspn(*variable, "="));
	snapshot_prune(s, worktree->repo);
	TRY(worktree_snapshot(&before, s, worktree));
	run_open(s, &run->record, worktree, before, describe(s, run, kind), run->dir);
	*out = run;
	return 0;
}

int bw_run_begin(bw_run **out, bw_repo *repo, const char *kind, const char *const *argv, const char *dir,
                 bw_error **err)
{
	GIVE_HANDLE(out, err, begin(out, s, repo, kind, argv, dir));
}

const char *const *bw_run_argv(const bw_run *run)
{
	return run->argv.at;
}

const char *bw_run_dir(const bw_run *run)
{
	return run->dir;
}

const char *bw_run_command(const bw_run *run)
{
	return run->command;
}

const char *bw_run_log_path(const bw_run *run)
{
	return run->log;
}

static const struct test_summary *summary_in_log(scope *s, const char *path)
{
	enum { MOST_READ = 2 << 20 };
	struct stat st;
	buf text = { 0 };
	file *f;

	if (stat(path, &st) < 0 || file_open(&f, s, path, O_RDONLY) < 0 ||
	    file_read_at(&text, s, f, st.st_size > MOST_READ ? st.st_size - MOST_READ : 0, MOST_READ) < 0)
		return NULL;
	return runner_read_summary(s, buf_text(&text), text.len);
}

static int end(bw_evidence_status *status, scope *s, bw_run *run, int exit_code)
{
	struct worktree worktree = *run->worktree;
	struct check_run record = run->record;
	struct snapshot *after;

	if (run->ended)
		return fail(s, BW_EINVAL, "this run has already been recorded");
	TRY(worktree_snapshot(&after, s, &worktree));
	TRY(worktree_read(s, &worktree));
	run_close(s, &record, &worktree, after,
	          &(struct call_end){ exit_code < 0 ? BW_RESULT_ENDED : BW_RESULT_EXITED, exit_code,
	                              .tests = summary_in_log(s, run->log),
	                              .output_seen = path_exists(run->log) });
	/* The words are the policy's, so only a variable can have left tests out. */
	if (record.tests && record.tests->deselected && run->selects_by_variable) {
		record.own_command = false;
		record.coverage = (struct coverage){ true, .needed = record.coverage.needed };
	}
	TRY(worktree_record_runs(s, &worktree, (run_list){ (struct check_run *[]){ &record, NULL }, 1 }));
	run->ended = true;
	if (status)
		*status = evidence_judge(s, &worktree, &(strs){ (const char *[]){ record.kind, NULL }, 1 },
		                         after)
		                  ->results.at->status;
	return 0;
}

int bw_run_end(bw_evidence_status *status, bw_run *run, int exit_code, bw_error **err)
{
	SCOPE_ENTER(s, err);
	return scope_leave(s, end(status, s, run, exit_code), err);
}

void bw_run_free(bw_run *run)
{
	scope_free(run ? run->s : NULL);
}
