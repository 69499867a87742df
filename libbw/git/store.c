/* The private object store beside the ledger, and the pruning of all that is disposable there. */
#include "git/store.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/platform.h"
#include "git/points.h"
#include "git/scan.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

enum { KEPT_MS = 14 * DAY };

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

int64_t store_size(scope *s, const char *path)
{
	struct stat st;

	if (lstat(path, &st) < 0)
		return 0;
	if (!S_ISDIR(st.st_mode))
		return st.st_size;
	uint64_t mark = scope_mark(s);
	strs names = dir_list(s, path);
	int64_t size = 0;

	EACH(name, names)
		size += store_size(s, path_join(s, path, *name));
	scope_rewind(s, mark);
	return size;
}

struct stored {
	const char *path;
	int64_t age_ms, size;
	bool spared;
};
typedef VEC(struct stored) stock;

/* What a killed process left: ours names that process, and git's may be at most an hour old. */
static bool is_leftover(const char *name, int64_t age_ms)
{
	const char *mark = str_ends(name, ".tmp") ? strstr(name, ".bw-") : NULL;
	long writer = mark ? strtol(mark + 4, NULL, 10) : 0;

	return age_ms > HOUR || (age_ms > MINUTE && writer > 0 && kill((pid_t)writer, 0) && errno == ESRCH);
}

static void take_stock(scope *s, stock *found, const struct shelf *shelf, const char *dir, bool deep)
{
	strs names = dir_list(s, dir);
	struct stat st;

	EACH(name, names) {
		const char *path = path_join(s, dir, *name);

		if (lstat(path, &st) < 0)
			continue;
		int64_t age_ms =
		        clock_now() - (int64_t)st.st_mtime * SECOND - PLATFORM_MTIME(&st).tv_nsec / 1000000;

		if (str_ends(*name, ".tmp") || str_starts(*name, "tmp_")) {
			if (is_leftover(*name, age_ms))
				file_remove(path);
		} else if (deep) {
			take_stock(s, found, shelf, path, false);
		} else if (shelf->most_bytes) {
			PUSH(s, *found,
			     (struct stored){ path, age_ms,
			                      S_ISDIR(st.st_mode) ? store_size(s, path) : st.st_size,
			                      shelf->spared_by &&
			                              (age_ms < 10 * SECOND ||
			                               path_exists(path_join(s, path, shelf->spared_by))) });
		}
	}
}

static int dearest_first(const void *left, const void *right)
{
	const struct stored *a = left, *b = right;

	return a->spared != b->spared ? b->spared - a->spared
	                              : (a->age_ms > b->age_ms) - (a->age_ms < b->age_ms);
}

bool store_prune(scope *s, const struct shelf *shelf, const struct repo *repo)
{
	uint64_t mark = scope_mark(s);
	stock found = { 0 };
	int64_t bytes = 0, items = 0;
	bool removed = false;

	take_stock(s, &found, shelf, path_join(s, repo->state_dir, shelf->name), shelf->deep);
	if (found.len)
		qsort(found.at, found.len, sizeof(*found.at), dearest_first);
	EACH(item, found) {
		bytes += item->size;
		if (item->age_ms > KEPT_MS || bytes > shelf->most_bytes ||
		    (shelf->most_items && ++items > shelf->most_items)) {
			file_remove(item->path);
			removed = true;
		}
	}
	scope_rewind(s, mark);
	return removed;
}

void snapshot_prune(scope *s, const struct repo *repo)
{
	static const struct shelf objects = { "objects", 256 << 20, .deep = true };
	/* With those and the restore points, this comes to ALL_KEPT_BYTES. */
	static const struct shelf others[] = { { "logs", 128 << 20 },
		                               { "cache", 96 << 20 },
		                               { "sessions", 24 << 20 },
		                               { "pending", 8 << 20 },
		                               { "." } };
	const char *stamp = path_join(s, repo->state_dir, "pruned");
	struct stat st;

	if ((stat(stamp, &st) == 0 && llabs(clock_now() - (int64_t)st.st_mtime * SECOND) < HOUR) ||
	    file_replace(s, stamp, "", 0, 0) < 0)
		return;
	/* A cache would go on building new snapshots from the objects that are now gone. */
	if (store_prune(s, &objects, repo))
		store_prune(s, &(struct shelf){ "cache", -1 }, repo);
	EACH_ROW(shelf, others)
		store_prune(s, shelf, repo);
	points_prune(s, repo);
}
