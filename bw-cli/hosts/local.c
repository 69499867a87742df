/* Keeping a host's settings out of commits. */
#include "child.h"
#include "command.h"
#include "hosts/host.h"
#include "output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool git_agrees(const char *root, const char *command, const char *flag, const char *path)
{
	AUTO(child_release) struct child git = { .dir = root, .capture = true };

	git.argv = (const char *[]){ "git", command, flag, "--", path, NULL };
	return child_run(&git) == 0;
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
	/* The first newline ends a last line that may lack one. */
	bool written = file && fprintf(file, "\n/%s\n", path) > 0;

	if ((file && fclose(file)) || !written)
		return fail(EXIT_NO, "cannot add %s to %s: %s. Take care not to commit it.", path, exclude,
		            strerror(errno));
	if (!git_agrees(root, "check-ignore", "--quiet", path))
		note("a .gitignore file brings %s back in. Take care not to commit it.", path);
	return EXIT_OK;
}
