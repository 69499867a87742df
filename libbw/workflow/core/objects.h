/* Trees and commits through libgit2, with the gate's snapshots and the frozen candidates in reach. */
#ifndef BW_WORKFLOW_OBJECTS_H
#define BW_WORKFLOW_OBJECTS_H

#include "workflow/core/work.h"

#include <git2.h>

/**
 * Sets w->git, and w->trees: its objects alone, so that no attribute of the worktree can hide lines from a
 * diff. In a repository that libgit2 cannot open, the message says why.
 */
int objects_open(work *w);
/** Turn libgit2's @p code into ours. */
int objects_check(work *w, int code, const char *doing);

/** A place for one of libgit2's objects, which the scope frees with @p release. */
void *objects_slot(scope *s, void (*release)(void));
#define OWNED(s, type) ((type **)objects_slot(s, (void (*)(void))type##_free))

const char *objects_hex(scope *s, const git_oid *id);
/** BW_ENOTFOUND if @p revision names no commit. */
int objects_commit(git_commit **out, work *w, const char *revision);
/** A value of the repository's configuration, or NULL. */
const char *objects_setting(work *w, const char *key);

/* A NULL tree id is the empty tree. BW_ENOTFOUND if a snapshot has been pruned. */

int objects_changed(strs *out, work *w, const char *from, const char *to);
/**
 * [{ path, oldPath, status, added, removed, binary }], with renames found. A file whose content was
 * not kept counts as binary, and also has `unread`.
 * @param patches Each also gets its `patch`.
 */
int objects_files(json_t **out, work *w, const char *from, const char *to, bool patches);
/** Keep what @p to has beyond @p from safe from pruning and from `git gc`. */
int objects_keep(work *w, const char *from, const char *to);

#endif
