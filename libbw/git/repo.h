/* Finding a repository, and running git in it. */
#ifndef BW_GIT_REPO_H
#define BW_GIT_REPO_H

#include "base/child.h"

struct repo {
	const char *root, *git_dir, *common_dir;
	const char *state_dir;
	const char *worktree_name; /* Git's name for a linked worktree, as valid text; "" for the main one. */
};

/** The worktree that holds @p dir, found without running git. NULL if there is none. */
struct repo *repo_find(scope *s, const char *dir);
/** The worktree whose root is exactly the real path @p root, or NULL. */
struct repo *repo_at(scope *s, const char *root);
/** The main worktree of a linked one, or NULL. */
struct repo *repo_main(scope *s, const struct repo *repo);
/** The worktree of this name in the same repository; NULL if it is gone. */
struct repo *repo_sibling(scope *s, const struct repo *repo, const char *worktree);
/** The worktree in which this one is nested, or NULL. */
struct repo *repo_outer(scope *s, const struct repo *repo);

struct head {
	const char *commit; /* NULL on an unborn branch. */
	const char *branch; /* Its short name; NULL when detached. */
};
struct head repo_head(scope *s, const struct repo *repo);

/**
 * Run git with child->argv as its arguments: no prompts, and no variable that points it elsewhere.
 * As child_run(), the exit code is for the caller to judge.
 */
int git_run(scope *s, struct child *child);
/** Like git_run(), but any exit code other than 0 is BW_EPROGRAM. */
int git_must(scope *s, struct child *child);
/** What git prints, without the space around it, or NULL if it fails. */
const char *git_ask(scope *s, const char *dir, const char *const *args);
/** The variables that git_run() sets and removes, for programs that run git themselves. */
strs git_environment(scope *s);

struct setting {
	const char *key; /* Section and name are in lower case. */
	const char *value;
	const char *file; /* Absolute; NULL if it does not come from a file. */
};
typedef VEC(struct setting) git_config;

/** @param overrides Optional `-c` settings. */
int config_read(git_config *out, scope *s, const char *dir, const strs *overrides);
/** The last value, or NULL. */
const char *config_get(const git_config *config, const char *key);
strs config_all(scope *s, const git_config *config, const char *key);
bool config_bool(const git_config *config, const char *key, bool otherwise);

/** What `git NAME` stands for in @p dir, or NULL. */
const char *git_alias(scope *s, const char *dir, const char *name);
/** A file as HEAD has it, or NULL. */
const char *git_committed(scope *s, const struct repo *repo, const char *path);

#endif
