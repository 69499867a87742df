/* The private object store beside the ledger, and the pruning of all that is disposable there. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "git/scan.h"

#include <stdlib.h>

enum { KEPT_MS = 14 * DAY, KEPT_BYTES = 256 << 20 };
#define FOR_EVER INT64_MAX
#define NOT_AT_ALL INT64_MIN

strs store_environment(scope *s, const struct repo *repo, const char *home)
{
	buf alternate = { 0 };
	strs env = { 0 };

	/* Quoted as in C, since a colon would otherwise end the path. */
	for (const char *at = repo->common_dir; *at; at++) {
		buf_str(s, &alternate, *at == '"' || *at == '\\' ? "\\" : "");
		buf_char(s, &alternate, *at);
	}
	PUSH(s, env, str_fmt(s, "GIT_OBJECT_DIRECTORY=%s/objects", home));
	PUSH(s, env, str_fmt(s, "GIT_ALTERNATE_OBJECT_DIRECTORIES=\"%s/objects\"", buf_text(&alternate)));
	return env;
}

struct stored {
	const char *path;
	int64_t age_ms, size;
};
typedef VEC(struct stored) stock;

static void take_stock(scope *s, stock *found, const char *dir, bool deep)
{
	strs names = dir_list(s, dir);
	struct stat st;

	EACH(name, names) {
		const char *path = path_join(s, dir, *name);

		if (deep)
			take_stock(s, found, path, false);
		else if (lstat(path, &st) == 0)
			PUSH(s, *found,
			     (struct stored){ path, clock_now() - (int64_t)st.st_mtime * SECOND,
			                      st.st_size });
	}
}

static int youngest_first(const void *left, const void *right)
{
	const struct stored *a = left, *b = right;

	return (a->age_ms > b->age_ms) - (a->age_ms < b->age_ms);
}

/* Returns whether anything went. What a killed process left behind goes after an hour. */
static bool prune(scope *s, const char *dir, bool deep, int64_t kept_ms)
{
	stock found = { 0 };
	int64_t total = 0;
	bool removed = false;

	take_stock(s, &found, dir, deep);
	if (found.len)
		qsort(found.at, found.len, sizeof(*found.at), youngest_first);
	EACH(item, found) {
		bool scratch = str_ends(item->path, ".tmp");

		total += item->size;
		if (scratch ? item->age_ms > HOUR
		            : kept_ms != FOR_EVER && (item->age_ms > kept_ms || total > KEPT_BYTES)) {
			file_remove(item->path);
			removed |= !scratch;
		}
	}
	return removed;
}

void snapshot_prune(scope *s, const struct repo *repo)
{
	const char *state = repo->state_dir, *stamp = path_join(s, state, "pruned");
	uint64_t mark = scope_mark(s);
	struct stat st;

	if ((stat(stamp, &st) == 0 && llabs(clock_now() - (int64_t)st.st_mtime * SECOND) < HOUR) ||
	    file_replace(s, stamp, "", 0, 0) < 0)
		return;
	/* A cache would go on building new snapshots from the objects that are now gone. */
	bool lost_objects = prune(s, path_join(s, state, "objects"), true, KEPT_MS);

	prune(s, path_join(s, state, "cache"), false, lost_objects ? NOT_AT_ALL : KEPT_MS);
	for (const char *const *name = LIST("sessions", "logs", "pending"); *name; name++)
		prune(s, path_join(s, state, *name), false, KEPT_MS);
	prune(s, state, false, FOR_EVER);
	scope_rewind(s, mark);
}
