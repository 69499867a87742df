/*
 * Prints a snapshot: the tree id on one line, then each hidden edit followed by a NUL.
 *
 * Usage: snap [-s STATE_DIR] [-p] [-c] [-r REVISION] [IGNORED_PATTERN...]
 * -p prunes first; -c prints the id of the complete tree instead.
 */
#include "git/snapshot.h"

#include <stdio.h>
#include <unistd.h>

static int print(scope *s, int argc, char **argv)
{
	struct repo *repo = repo_find(s, ".");
	const char *revision = NULL;
	struct snapshot *snapshot;
	strs ignore = { 0 };
	bool complete = false;

	if (!repo)
		return fail(s, BW_ENOREPO, "not in a repository");
	for (int option; (option = getopt(argc, argv, "s:pcr:")) != -1;) {
		if (option == 's')
			repo->state_dir = optarg;
		else if (option == 'p')
			snapshot_prune(s, repo);
		else if (option == 'c')
			complete = true;
		else if (option == 'r')
			revision = optarg;
		else
			return fail(s, BW_EINVAL, "unknown option");
	}
	strs_add_all(s, &ignore, (const char *const *)argv + optind);
	TRY(revision ? snapshot_of_revision(&snapshot, s, repo, &ignore, revision)
	             : snapshot_take(&snapshot, s, repo, &ignore));
	if (complete)
		TRY(snapshot_complete(&snapshot->tree, s, repo, snapshot));
	puts(snapshot->tree);
	EACH(edit, snapshot->hidden)
		fwrite(*edit, 1, strlen(*edit) + 1, stdout);
	return 0;
}

static int run(int argc, char **argv, bw_error **err)
{
	SCOPE_ENTER(s, err);
	return scope_leave(s, print(s, argc, argv), err);
}

int main(int argc, char **argv)
{
	bw_error *err = NULL;

	if (run(argc, argv, &err) == 0)
		return 0;
	fprintf(stderr, "snap: %s\n", bw_error_message(err));
	bw_error_free(err);
	return 1;
}
