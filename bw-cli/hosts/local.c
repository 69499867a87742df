/* Keeping a host's settings out of commits. */
#include "command.h"
#include "foreground.h"
#include "hosts/disk.h"
#include "hosts/host.h"
#include "output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The first newline ends a last line that may lack one. */
#define EXCLUSION "\n# Added by bw install\n/%s\n"

static bool git_agrees(const char *root, const char *command, const char *flag, const char *path)
{
	AUTO(foreground_release) struct foreground git = { .dir = root, .capture = true };

	git.argv = (const char *[]){ "git", command, flag, "--", path, NULL };
	return foreground_run(&git) == 0;
}

bool is_tracked(const char *root, const char *path)
{
	return git_agrees(root, "ls-files", "--error-unmatch", path);
}

int keep_untracked(bw_repo *repo, const char *root, const char *path)
{
	if (git_agrees(root, "check-ignore", "--quiet", path))
		return EXIT_OK;

	AUTO(free_text) char *folder = text_format("%s/info", bw_repo_git_dir(repo));
	AUTO(free_text) char *exclude = text_format("%s/exclude", folder);
	FILE *file = mkdir(folder, 0777) && errno != EEXIST ? NULL : fopen(exclude, "a");
	bool written = file && fprintf(file, EXCLUSION, path) > 0;

	if ((file && fclose(file)) || !written)
		return complain(EXIT_NO, "cannot add %s to %s: %s. Take care not to commit it.", path,
		                exclude, strerror(errno));
	if (!git_agrees(root, "check-ignore", "--quiet", path))
		note("a .gitignore file brings %s back in. Take care not to commit it.", path);
	return EXIT_OK;
}

/* Undo keep_untracked(). */
static void allow_tracking(bw_repo *repo, const char *path)
{
	AUTO(free_text) char *linked = text_format("%s/worktrees", bw_repo_git_dir(repo));
	AUTO(free_text) char *exclude = text_format("%s/info/exclude", bw_repo_git_dir(repo));
	AUTO(free_text) char *text = disk_read(exclude), *ours = text_format(EXCLUSION, path);
	const char *at = text ? strstr(text, ours) : NULL;

	if (!at)
		return;

	const char *rest = at + strlen(ours), *joint = *rest && *rest != '\n' ? "\n" : "";
	AUTO(free_text) char *without = text_format("%.*s%s%s", (int)(at - text), text, joint, rest);

	/* Every worktree shares this file, and another may still need the line. */
	if (!access(linked, F_OK) || !disk_write(exclude, without))
		note("%s still makes git ignore %s.", exclude, path);
}

/* A link may lead to a file that is tracked under another name. */
bool site_tracks(const struct host *host, const struct site *site, const char *path)
{
	if (site->user)
		return false;

	AUTO(free_text) char *root = site_root(host, site->repo), *real = realpath(path, NULL);

	return is_tracked(root, path) || (real && is_tracked(root, real));
}

int site_hide(const struct host *host, const struct site *site, const char *name, bool hidden)
{
	if (site->user)
		return EXIT_OK;

	AUTO(free_text) char *root = site_root(host, site->repo);
	AUTO(free_text) char *path = text_format("%s/%s", host->folder, name);

	if (hidden)
		return keep_untracked(site->repo, root, path);
	allow_tracking(site->repo, path);
	return EXIT_OK;
}
