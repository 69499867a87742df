/* One pass over a worktree. Private to the files that make a snapshot. */
#ifndef BW_GIT_SCAN_H
#define BW_GIT_SCAN_H

#include "git/snapshot.h"

#include <time.h>

/** What git's configuration and attributes make it do with files. */
enum git_feature {
	GIT_FEATURE_SHA256 = 1,
	GIT_FEATURE_SPARSE = 2,
	GIT_FEATURE_LOOSE_NAMES = 4, /* The index, not the disk, decides a file's mode, type or spelling. */
	GIT_FEATURE_NO_MODES = 8,
	GIT_FEATURE_CONVERTS_CR = 16,
	GIT_FEATURE_CONVERTS_ALL = 32, /* Some attribute converts more than line ends. */
	GIT_FEATURE_GITLINKS = 64,     /* An empty folder may stand for a submodule. */
	GIT_FEATURE_FILTERS = 128 /* A program of the user's decides the content, so nothing may be cached. */
};

/** All outside the worktree's own files on which the tree id depends. */
struct cache_key {
	uint64_t sum; /* Of the watched files' contents and git's variables. */
	uint64_t index_stamp, index_shape;
	uint64_t features;
};

struct scan {
	const struct repo *repo;
	const char *home;      /* Where objects and caches go. */
	strs ignore, excluded; /* The policy's patterns; those and our own. */
	struct store store;

	struct nodes nodes;
	struct cache_key key;
	strs watched;
	strs fixed;         /* Hidden edits to NODE_FIXED files, which the cache keeps. */
	strs hidden;        /* The others, found anew each time. */
	const char *commit; /* Of a submodule: what the outer tree holds for it. */
	strs base;          /* That commit and its tree, which the cache keeps. */

	bool seeding; /* Git has just read the files, and the nodes come from its index. */
	bool doubt;   /* Only git can give this answer: the cache must be neither used nor kept. */
	bool moved;   /* The cache on disk is out of date. */
	strs unsure;  /* While seeding: files whose content is not what git took it to be. */
};

/* stat.c */
/** Compare every node of a packed tree with the disk. */
int scan_stat_all(scope *s, struct scan *scan);
/** The same for one node; @p st is NULL if it is missing. */
void scan_compare(const struct scan *scan, struct node *node, const struct stat *st);

/* refresh.c */
/** Read again what has changed. */
int scan_refresh(scope *s, struct scan *scan);

/* special_cases.c */
/** Whether git may refuse to add a file of this name. */
bool git_may_refuse_name(const char *name);
/** Whether a file system may take @p name for another spelling, such as that of a child of @p dir. */
bool name_may_be_respelled(const struct nodes *nodes, uint32_t dir, const char *name);
/** Whether the index has @p path, or something below it, in any letter case. */
bool index_has_in_any_case(const struct index *index, const char *path);
/** Whether an attribute converts more than the line ends of any of these NUL-terminated paths. */
bool attributes_convert_any(scope *s, const struct repo *repo, const buf *paths);

/* cache_key.c */
int cache_key_compute(git_config *config, scope *s, struct scan *scan);
/** Add the features that come from attributes, once the nodes show where those are. */
void cache_key_add_attributes(scope *s, struct scan *scan, const git_config *config);
/** Whether git may convert files, in which case the content of its index matters too. */
bool git_may_convert_files(const struct scan *scan);
/** Whether all is as it was when the cache was made. */
bool cache_key_matches(scope *s, struct scan *scan);

/* cache.c */
bool cache_load(scope *s, struct scan *scan);
void cache_save(scope *s, const struct scan *scan);
void cache_forget(scope *s, const struct scan *scan);

/* large_files.c */
struct large_files {
	strs paths;
	buf entries; /* For `git update-index -z --index-info`. */
};
/** Name the large files that git would have to read. */
int large_files_find(struct large_files *out, scope *s, const struct scan *scan, const struct index *index,
                     const strs *untracked);

/* write_tree.c */
/** Let git read the files, and make the nodes from what it found. */
int scan_with_git(scope *s, struct scan *scan);
/** The repository's index with all of its entries, even if it is split or sparse. */
int scan_read_index(struct index *out, scope *s, struct scan *scan);
int scan_revision(scope *s, struct scan *scan, const char *revision);
/** NULL if there is no such revision. */
const char *git_tree_of(scope *s, const struct repo *repo, const char *revision);

/* store.c */
/** The variables that make git write objects under @p home and still find the repository's own. */
strs store_environment(scope *s, const struct repo *repo, const char *home);

/* snapshot.c */
/** Note what is uncommitted in the repository at @p path, which the tree knows as @p commit, if at all. */
int scan_nested(scope *s, struct scan *scan, const struct repo *inner, const char *path, const char *commit);

#endif
