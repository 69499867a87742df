/* A restore point: what a call might destroy, and what became of it. docs/undo.md describes it. */
#ifndef BW_MODEL_POINT_H
#define BW_MODEL_POINT_H

#include "model/session.h"

/** The version of a file that does not exist. Any other is "MODE ID". */
#define NO_FILE "absent"

struct point_file {
	const char *path;
	const char *saved, *after; /* Versions on disk. `after` is NULL until the call's end is seen. */
	int64_t offset, size;      /* Of the copy, in the point's data. */
	const char *staged, *staged_after; /* Versions in the index, if the call may unstage it. */
	bool persons;                      /* The agent was not the last to write it. */
	bool overwritten;                  /* The call writes to it, which may be a harmless edit. */
	bool lost, restored;
};

/** A branch, a stash or a detached HEAD. */
struct point_ref {
	const char *name, *commit;
	const char *message; /* Of a stash only. */
	bool lost, restored;
};

struct point {
	struct actor who;
	const char *id, *at, *root, *command;
	bool ended; /* It now holds only what the call did change. */
	VEC(struct point_file *) files;
	VEC(struct point_ref *) refs;
	json_t *places; /* Not stored: where point_add_file() put each path. */
};

/** The record of a loss, or of an undo. */
struct loss {
	struct actor who;
	const char *point, *command;
	strs paths;
	int64_t count;
};

extern const struct layout point_layout, loss_layout;

struct point_file *point_add_file(scope *s, struct point *point, const char *path);
/** What point_add_file() gave for this path, or NULL. */
struct point_file *point_added_file(scope *s, const struct point *point, const char *path);

/** Such as "branch topic". */
const char *point_ref_name(scope *s, const struct point_ref *ref);
/** The paths and refs that were lost and are not back yet; or, with @p all, every one. */
strs point_names(scope *s, const struct point *point, bool all);
/** The record for these names of @p point. */
struct loss point_record(const struct point *point, struct actor who, strs names);

#endif
