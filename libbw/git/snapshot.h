/* The id of a worktree's files as they are on disk. docs/performance.md explains its cache. */
#ifndef BW_GIT_SNAPSHOT_H
#define BW_GIT_SNAPSHOT_H

#include "git/nodes.h"
#include "git/repo.h"

struct snapshot {
	const char *tree;
	strs hidden; /* "ID PATH" for each edit that the tree id does not show. */
	struct nodes nodes;
	struct store store;
};

/** @param ignore The policy's evidence.ignore. The workflow's progress documents are always left out. */
int snapshot_take(struct snapshot **out, scope *s, const struct repo *repo, const strs *ignore);
/** What a clean checkout of @p revision would give. */
int snapshot_of_revision(struct snapshot **out, scope *s, const struct repo *repo, const strs *ignore,
                         const char *revision);

/**
 * The id of all files that git does not ignore, from the same pass as @p evidence. Of what that leaves out,
 * a large file, a huge folder and a nested repository stay as they were last seen.
 */
int snapshot_complete(const char **tree, scope *s, const struct repo *repo, const struct snapshot *evidence);

/** A digest of all that a deploy may ship: the complete tree and hidden edits, without progress documents. */
const char *snapshot_shipped(scope *s, const struct snapshot *snapshot);

/** Every folder that was looked into, outermost first. */
strs snapshot_folders(scope *s, const struct snapshot *snapshot);
/** The id of a file or folder, or NULL if it is absent. */
const char *snapshot_id_of(scope *s, const struct snapshot *snapshot, const char *path);
/** The paths of the hidden edits that touch @p within, or of all if that is empty. */
strs snapshot_hidden_paths(scope *s, const struct snapshot *snapshot, const strs *within);
/** A digest of those edits; NULL if there are none. */
const char *snapshot_hidden_digest(scope *s, const struct snapshot *snapshot, const strs *within);

/** The files that differ between two snapshots. False if one of them has been pruned. */
bool snapshot_changes(strs *out, scope *s, const struct repo *repo, const char *from, const char *to);

struct file_change {
	const char *path;
	int64_t added, removed; /* Both 0 if it is binary, or its content was not kept. */
	const char *from;       /* Its old path, if it moved and is otherwise the same. */
};
typedef VEC(struct file_change *) file_changes;

/** The same files, with their changed lines. One that only moved is listed once. */
bool snapshot_line_changes(file_changes *out, scope *s, const struct repo *repo, const char *from,
                           const char *to);
/** A file of a snapshot's or a commit's tree. NULL if it is absent, pruned or over 1 MiB. */
const char *snapshot_file_text(scope *s, const struct repo *repo, const char *tree, const char *path);

/** Remove old snapshots and other disposable files, at most once an hour. */
void snapshot_prune(scope *s, const struct repo *repo);

#endif
