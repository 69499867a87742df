#include "carry/carry.h"

#include "carry/job.h"
#include "foreground.h"

#include <bw/workflow.h>
#include <string.h>

struct round {
	bw_repo *repo;
	const json_t *agents;
	json_t *reached;
};

static int carry_site(const struct host *host, const struct site *site, const json_t *profile,
                      const struct round *round)
{
	const json_t *own = member(member(profile, "hosts"), host->name);
	json_auto_t *left_out = must(json_object());
	struct host reader = *host;
	struct job job = { &reader, site, host->registered(host, site), NULL, round->agents, left_out };

	reader.reads_main_worktree &= !host->only_for_hooks;
	if (profile && (job.registered || host->registered(host, &(struct site){ .user = true })))
		job.roles = own ? own : member(profile, "roles");
	if (host->carry(&job))
		return EXIT_NO;
	if (job.roles)
		json_object_set_new(round->reached, host->name,
		                    json_pack("{s:s, s:O}", "title", host->title, "leftOut", left_out));
	return EXIT_OK;
}

static int carry_worktree(const char *root, const json_t *profile, const struct round *round)
{
	AUTO(site_close) struct site site = { 0 };
	int code = EXIT_OK;

	/* Git also lists a bare repository, and a worktree whose folder is gone. */
	if (bw_repo_open(&site.repo, root, NULL) ||
	    strcmp(bw_repo_git_dir(site.repo), bw_repo_git_dir(round->repo)) != 0)
		return EXIT_OK;
	for (size_t i = 0; hosts[i]; i++) {
		AUTO(free_text) char *read_in = site_root(hosts[i], site.repo);

		if ((hosts[i]->only_for_hooks || !strcmp(read_in, bw_repo_root(site.repo))) &&
		    carry_site(hosts[i], &site, profile, round))
			code = EXIT_NO;
	}
	return code;
}

static int carry_worktrees(const char *in_force, void *arg)
{
	static const char label[] = "worktree ";
	const struct round *round = arg;
	const char *here = bw_repo_root(round->repo);
	AUTO(foreground_release) struct foreground git = { .dir = here, .capture = true };
	json_auto_t *profile = document(in_force);
	/* Git names a submodule's own worktree by its git directory. */
	int code = carry_worktree(here, profile, round);

	git.argv = (const char *[]){ "git", "worktree", "list", "--porcelain", NULL };
	if (foreground_run(&git))
		return complain(EXIT_NO, "`git worktree list` failed, so other worktrees were not reached.");
	for (char *rest, *line = strtok_r(git.out, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		if (!strncmp(line, label, strlen(label)) && strcmp(line + strlen(label), here) != 0 &&
		    carry_worktree(line + strlen(label), profile, round))
			code = EXIT_NO;
	return code;
}

json_t *carry_profile(json_t *reached, bw_repo *repo)
{
	json_auto_t *agents = definitions_load("agents");
	struct round round = { repo, agents, reached };
	struct json_reply reply = { 0 };

	if (!agents)
		return NULL;
	if (bw_profile_carry(&reply.json, repo, carry_worktrees, &round, &reply.err)) {
		fail_with(reply.err);
		return NULL;
	}
	return take_reply(&reply);
}

int carry_after_setup(const struct site *site)
{
	json_auto_t *reached = must(json_object()), *agents = site->user ? definitions_load("agents") : NULL;
	int code = site->user && !agents ? EXIT_NO : EXIT_OK;

	for (size_t i = 0; agents && hosts[i]; i++)
		if (carry_site(hosts[i], site, NULL, &(struct round){ .agents = agents }))
			code = EXIT_NO;

	json_auto_t *profiles = site->repo ? carry_profile(reached, site->repo) : NULL;

	return site->repo && !true_at(profiles, "carried") ? EXIT_NO : code;
}
