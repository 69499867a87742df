/* A check that the caller runs itself. */
#include "api/handles.h"
#include "base/clock.h"
#include "base/mask.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/text.h"
#include "gate/evidence.h"
#include "rules/line.h"

#include <unistd.h>

struct bw_run {
	scope *s;
	struct site *site;
	strs argv;
	const char *dir, *command, *log;
	json_t *data;
	bool ended;
};

/* The same words typed by an agent get the same tool and arguments, so either run can narrow the other. */
static void describe(scope *s, const bw_run *run, const char *kind)
{
	const char *text = mask_text(s, run->command), *dir = path_inside(run->dir, run->site->repo->root);
	struct line line = line_read(s, run->site->policy, text, strlen(text), NULL, NULL);
	struct check named = { .tool = path_base(run->argv.at[0]) };

	strs_add_all(s, &named.args, mask_words(s, run->argv.at).at + 1);
	EACH(step, line.steps)
		EACH(check, (*step)->checks)
			named = line.steps.len == 1 && str_eq(check->kind, kind) && check->tool ? *check
			                                                                        : named;
	js_set(s, run->data, "kind:s command:s tool:s args:l dir:s rerun:S", kind, str_clip(s, text, 500),
	       named.tool, &named.args, dir,
	       dir && !str_eq(dir, ".") ? str_fmt(s, "cd %s && %s", text_quote(s, dir), text) : NULL);
}

/* Stop tells an agent to type `bw check`, so such a run belongs in its session's counts. */
static void credit_session(scope *s, const bw_run *run)
{
	enum { MOST_ANCESTORS = 32 };
	const json_t *found = NULL;
	long pid = getpid();

	for (int depth = 0; !found && pid > 1 && depth < MOST_ANCESTORS;
	     depth++, pid = platform_parent(s, pid))
		EACH_JSON(session, js_get(run->site->ledger->state, "sessions"))
			if (js_int(session, "pid") == pid && !js_get(session, "ended") &&
			    js_says(session, "process", platform_process_stamp(s, pid)))
				found = session;
	if (found)
		js_take(s, run->data, found, "host session");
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
	struct site *site = site_open(s, copy, &person);

	TRY(known_check(s, site, kind));
	const struct policy_check *own = policy_check(site->policy, kind);

	*run = (bw_run){ s, site, argv ? (strs){ 0 } : own->run, .data = site_record(s, site, &person) };
	for (const char *const *word = argv; word && *word; word++)
		PUSH(s, run->argv, str_copy(s, *word));
	if (!run->argv.len)
		return argv ? fail(s, BW_EINVAL, "give a command to run")
		            : fail(s, BW_EREFUSED,
		                   "the policy names no command for %s; a person can give it a \"run\" in %s",
		                   kind, BW_POLICY_PATH);
	run->dir = path_real(s, dir ? dir : path_join(s, site->repo->root, str_or(own->cwd, ".")));
	if (!path_is_dir(run->dir))
		return fail(s, BW_ENOTFOUND, "the folder %s, where %s runs, does not exist", run->dir, kind);
	run->command = argv ? text_quote_all(s, run->argv.at) : own->run_text;
	run->log = str_fmt(s, "%s/logs/%s-%.8s.log", site->repo->state_dir, kind, hash_uuid(s));
	/* Better to hear of a ledger that cannot take the result now than after a long run. */
	TRY(site_lock(s, site));
	site_note_policy(s, site, &person);
	if (!argv)
		credit_session(s, run);
	TRY(ledger_close(s, site->ledger));
	TRY(dir_make(s, path_parent(s, run->log), 0700));
	snapshot_prune(s, site->repo);
	TRY(site_snapshot(&before, s, site));
	describe(s, run, kind);
	run_open(s, run->data, site, before);
	*out = run;
	return 0;
}

int bw_run_begin(bw_run **out, bw_repo *repo, const char *kind, const char *const *argv, const char *dir,
                 bw_error **err)
{
	*out = NULL;
	SCOPE_ENTER(s, err);
	return scope_keep(s, begin(out, s, repo, kind, argv, dir), err);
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

static int end(bw_evidence_status *status, scope *s, bw_run *run, int exit_code)
{
	struct site site = *run->site;
	json_t *data = js_copy(s, run->data);
	struct snapshot *after;

	if (run->ended)
		return fail(s, BW_EINVAL, "this run has already been recorded");
	TRY(site_snapshot(&after, s, &site));
	run_close(s, data, &site, after);
	if (exit_code < 0)
		js_set(s, data, "exitCode:o attributed:b excluded:s advice:s", NULL, false, "interrupted",
		       "it was interrupted or never started");
	else
		js_set(s, data, "exitCode:i", exit_code);
	TRY(site_lock(s, &site));
	ledger_add(s, site.ledger, "evidence.recorded", data);
	TRY(ledger_close(s, site.ledger));
	run->ended = true;
	if (status)
		*status = evidence_status(s, &site, js_str(data, "kind"), after);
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
