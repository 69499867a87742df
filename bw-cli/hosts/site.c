/* Where a host keeps its settings. */
#include "hosts/disk.h"
#include "hosts/host.h"
#include "output.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const struct option_spec site_options[] = {
	{ "user", NULL, "Use your own settings, for every repository" },
	{ "tracked", NULL, "Use committed project settings, for the whole team" },
	{ 0 },
};

int site_open(struct site *site, const struct call *call)
{
	bw_error *err = NULL;

	*site = (struct site){ .user = option(call, "user"), .tracked = option(call, "tracked") };
	if (site->user && site->tracked)
		return usage_error(call, "give --user or --tracked, not both");
	if (bw_repo_open(&site->repo, ".", site->user ? NULL : &err) && !site->user)
		return fail_with(err);
	return EXIT_OK;
}

void site_close(struct site *site)
{
	bw_repo_free(site->repo);
}

char *site_root(const struct host *host, bw_repo *repo)
{
	const char *git_dir = bw_repo_git_dir(repo), *name = strrchr(git_dir, '/');

	if (host->reads_main_worktree && name && name > git_dir && !strcmp(name, "/.git"))
		return text_format("%.*s", (int)(name - git_dir), git_dir);
	return text_format("%s", bw_repo_root(repo));
}

static const char *variable(const char *name)
{
	const char *value = name ? getenv(name) : NULL;

	return value && *value ? value : NULL;
}

static const char *home(const struct host *host)
{
	const char *named = variable(variable(host->home_variable) ? host->home_variable : "HOME");
	const struct passwd *account = named ? NULL : getpwuid(getuid());

	return named ? named : account ? account->pw_dir : "";
}

char *site_path(const struct host *host, const struct site *site, const char *name)
{
	if (site->user && variable(host->user_variable))
		return text_format("%s/%s", variable(host->user_variable), name);
	if (site->user)
		return text_format("%s/%s/%s", home(host), host->user_folder, name);

	AUTO(free_text) char *root = site_root(host, site->repo);

	return text_format("%s/%s/%s", root, host->folder, name);
}

bool site_remove(const struct host *host, const struct site *site, const char *name)
{
	AUTO(free_text) char *path = site_path(host, site, name);
	int folders = 1;

	for (const char *at = name; *at; at++)
		folders += *at == '/';
	return disk_remove(path, folders);
}
