#include "install/sync.h"

#include "base/child.h"
#include "base/file.h"
#include "base/path.h"

#include <bw/workflow.h>

enum { GIT_TIMEOUT_MS = 60000 };

const char *sync_model(const struct sync *job, const char *role)
{
	return js_str(js_get(job->roles, role), "model");
}

const char *sync_effort(scope *s, const struct sync *job, const char *role, const char *known)
{
	const char *effort = js_str(js_get(job->roles, role), "effort");

	if (!effort || str_among(effort, known))
		return effort;
	js_put(s, job->left_out, str_fmt(s, "%s.effort=%s", role, effort), json_true());
	return NULL;
}

int sync_read(const char **out, scope *s, const char *path)
{
	file_sweep_scratch(s, path);
	return read_text(out, s, path);
}

int sync_refuse(scope *s, const struct sync *job, const char *name, const char *why)
{
	return fail(s, BW_EINVAL, "%s was left alone: %s. Mend that, then run `bw profile apply`.",
	            target_path(s, job->target, name), why);
}

static bool routes_anything(const struct sync *job)
{
	const char *name;
	json_t *role;

	json_object_foreach((json_t *)job->roles, name, role)
		if (js_get(role, "model") || js_get(role, "effort"))
			return true;
	return false;
}

int sync_write(scope *s, const struct sync *job, const char *name, const char *text)
{
	const struct install_target *t = job->target;
	const char *path = target_path(s, t, name), *real = path_real(s, path);

	if (target_tracks(s, t, name))
		return sync_refuse(s, job, name, "git tracks it, and a profile is yours alone");
	/* Through a link, or because the repository is the home directory. */
	if (routes_anything(job) &&
	    (!path_inside(real, t->root) || str_eq(real, path_real(s, user_path(s, t->host, name)))))
		return sync_refuse(s, job, name, "other repositories may read it too");
	if (*text ? write_text(s, path, text) : target_remove(s, t, name))
		return sync_refuse(s, job, name, s->message);
	return 0;
}

/* One pass over every host. */
struct round {
	scope *s;
	const struct install_target *start;
	json_t *reached;
	const json_t *profile;
	definitions agents;
	bool failed;
};

static bool went_well(struct round *round, int code)
{
	if (code)
		round->start->tell(TELL_PROBLEM, round->s->message);
	round->failed |= code != 0;
	return !code;
}

static void sync_hosts(struct round *round, const struct install_target *place)
{
	scope *s = round->s;

	EACH_HOST(host) {
		const struct registration *registration = installer_of(host)->registration;
		struct install_target *t = target_for(s, place, host);
		const char *here = t->user ? t->root : bw_repo_root(t->repo);

		if (!installer_of(host)->sync || (!host->only_for_hooks && !str_eq(t->root, here)))
			continue;
		struct sync job = { t, registration->exists(s, t), NULL, round->agents, js_object(s, "") };
		const json_t *own = js_get(js_get(round->profile, "hosts"), host->name);

		if (round->profile && (job.registered || registration->exists(s, target_at(s, t, true))))
			job.roles = own ? own : js_get(round->profile, "roles");
		t->root = here;
		if (went_well(round, installer_of(host)->sync(s, &job)) && job.roles)
			js_put(s, round->reached, host->name,
			       js_object(s, "title:s leftOut:o", host->title, job.left_out));
	}
}

static void sync_worktree(struct round *round, const char *root)
{
	struct install_target place = { .tell = round->start->tell };

	/* Git also lists a bare repository, and a worktree whose folder is gone. */
	if (bw_repo_open(&place.repo, root, NULL) == 0 &&
	    str_eq(bw_repo_git_dir(place.repo), bw_repo_git_dir(round->start->repo)))
		sync_hosts(round, &place);
	bw_repo_free(place.repo);
}

static int sync_worktrees(const char *in_force, void *arg)
{
	struct round *round = arg;
	scope *s = round->s;
	const char *here = bw_repo_root(round->start->repo);
	struct child git = { LIST("git", "worktree", "list", "--porcelain"), here,
		             .timeout_ms = GIT_TIMEOUT_MS };

	round->profile = js_parse(s, in_force, strlen(in_force), JSON_ALLOW_NUL, NULL);
	/* Git names a submodule's own worktree by its git directory. */
	sync_worktree(round, here);
	if (child_run(s, &git) || git.status)
		went_well(round, fail(s, BW_EPROGRAM,
		                      "`git worktree list` failed, so other worktrees were not reached."));
	strs lines = strs_split(s, buf_text(&git.out), "\n");

	EACH(line, lines) {
		const char *root = str_after(*line, "worktree ");

		if (root && !str_eq(root, here))
			sync_worktree(round, root);
	}
	return round->failed;
}

json_t *sync_profile(json_t *reached, scope *s, const struct install_target *t)
{
	struct round round = { s, t, reached };
	bw_error *err = NULL;
	char *json = NULL;

	if (went_well(&round, definitions_load(&round.agents, s, "agents")) &&
	    bw_profile_carry(&json, t->repo, sync_worktrees, &round, &err))
		t->tell(TELL_PROBLEM, bw_error_message(err));
	json_t *profiles = json ? js_parse(s, json, strlen(json), JSON_ALLOW_NUL, NULL) : NULL;

	bw_error_free(err);
	bw_free(json);
	return profiles;
}

bool sync_after_setup(scope *s, const struct install_target *t)
{
	struct round round = { s, t };

	if (t->user && went_well(&round, definitions_load(&round.agents, s, "agents")))
		sync_hosts(&round, t);
	return (!t->repo || js_is(sync_profile(js_object(s, ""), s, t), "carried")) && !round.failed;
}
