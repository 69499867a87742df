/* What a worktree holds that a commit on a branch does not. */
#ifndef BW_GIT_AT_RISK_H
#define BW_GIT_AT_RISK_H

#include "git/repo.h"

/** What a command may take away. */
enum {
	TAKES_EDITS = 1, /* To tracked files. */
	TAKES_STAGED = 2,
	TAKES_UNTRACKED = 4,
	TAKES_IGNORED = 8,
	TAKES_STASHES = 16,
	TAKES_BRANCHES = 32,
	TAKES_HEAD = 64 /* The commits of the current branch. */
};

struct uncommitted {
	const char *path;   /* From the root. A folder that git does not enter ends in a slash. */
	const char *staged; /* "MODE ID", if that is at risk. */
	bool ignored;
};
typedef VEC(struct uncommitted) uncommitted_files;

/** @param revision Optional. Also list what it has and the index lacks, in case that lies on disk. */
int uncommitted_list(uncommitted_files *out, scope *s, const struct repo *repo, const char *dir,
                     unsigned takes, const strs *pathspecs, const char *revision);
/** Whether the index has the content of the small file at @p path, under any name. It runs no git. */
bool index_holds_content(scope *s, const struct repo *repo, const char *path);
/** The length of the repository's object ids. It runs no git. */
size_t repo_oid_len(scope *s, const struct repo *repo);

#endif
