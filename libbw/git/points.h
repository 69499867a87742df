/*
 * Restore points. Each is a folder in `points` beside the ledger, with its description, the bytes of its
 * files and a pack of its commits and staged blobs. It is removed whole or not at all.
 */
#ifndef BW_GIT_POINTS_H
#define BW_GIT_POINTS_H

#include "base/js.h"
#include "git/at_risk.h"
#include "model/point.h"

enum { POINT_MOST_BYTES = 100 << 20, POINT_MOST_FILES = 10000 };

typedef VEC(struct point *) point_list;

/* points.c */

/** Copy the files, name their versions, and pack the rest. @p home holds the point; @p repo the files. */
int point_save(scope *s, const struct repo *home, const struct repo *repo, struct point *point);
/** Store a changed description. A point that has become empty is removed. */
int point_update(scope *s, const struct repo *home, const struct point *point);
/** NULL if it is gone or damaged. */
struct point *point_load(scope *s, const struct repo *home, const char *id);
/** Those of this worktree and of worktrees that are gone, the newest first. */
point_list points_list(scope *s, const struct repo *home);
/** Keep the points within their age, number and size. Those that hold a loss go last. */
void points_prune(scope *s, const struct repo *home);
const char *point_path(scope *s, const struct repo *home, const char *id, const char *name);
/** The copy of a small file. */
int point_read_file(buf *out, scope *s, const struct repo *home, const struct point *point,
                    const struct point_file *item);
/** The version of what is at @p path now. A folder, or a file that cannot be read, has one of its own. */
const char *version_on_disk(scope *s, size_t oid_len, const char *path);

/* losses.c */

/** Add the refs that a command with these TAKES_ flags may drop. No @p branches stands for any. */
void point_add_refs(scope *s, const struct repo *repo, struct point *point, unsigned takes,
                    const strs *branches);
/** The repository of the point's files; @p home if that is gone. */
const struct repo *point_repo(scope *s, const struct repo *home, const struct point *point);
/** Each path's version in the index, by the path's hash_name(). */
json_t *versions_in_index(scope *s, const struct repo *repo);
/** Note what the call left, and forget what it did not change. All that remains counts as lost. */
void point_end(scope *s, const struct repo *home, struct point *point);
/** Stop counting as lost what git still reaches, or what another file holds. @p written are further files. */
void point_find_elsewhere(scope *s, const struct repo *home, struct point *point, const strs *written);

/* restore.c */

struct undo {
	struct actor who;
	const char *id; /* Or a prefix. NULL picks the latest loss or, with paths, the latest point that has
	                   one. */
	strs paths;     /* Absolute, or from the point's root. None stands for all. */
	bool force;

	struct point *point;
	strs restored;        /* Paths, and for each ref where it now is. */
	struct point *before; /* What the undo replaced, or NULL. */
};
/** BW_EREFUSED, with nothing changed, if newer work is in the way. */
int point_restore(scope *s, const struct repo *home, struct undo *undo);

#endif
