#include "base/extension.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/platform.h"
#include "git/scan.h"

#include <fnmatch.h>

#include <stdlib.h>

/* Touching a file reads the clock that stamps files: a coarser one than ours, or another machine's. */
static int move_in(scope *s, struct scan *scan, const char *home)
{
	const char *cache = path_join(s, home, "cache");
	struct stat ours, theirs;
	file *f;

	scan->home = home;
	scan->store.dir = path_join(s, home, "objects");
	scan->store.memos = cache;
	TRY(dir_make(s, path_join(s, scan->store.dir, "info"), 0700)); /* Fails if a file is in the way. */
	TRY(dir_make(s, cache, 0700));
	TRY(file_open(&f, s, path_join(s, cache, "clock"), O_WRONLY | O_CREAT));
	if (futimens(f->fd, NULL) < 0 || fstat(f->fd, &ours) < 0 || stat(scan->repo->root, &theirs) < 0)
		return fail_errno(s, "write", f->path);
	scope_release(s, f);
	scan->store.began = PLATFORM_CTIME(&ours);
	scan->store.began.tv_sec -= ours.st_dev == theirs.st_dev ? 0 : 2;
	return 0;
}

static int open_scan(scope *s, struct scan *scan, const struct repo *repo, const strs *ignore)
{
	*scan = (struct scan){ repo, .ignore = *ignore,
		               .excluded = strs_split(s, workflow_extension.documents, " ") };
	strs_add_all(s, &scan->excluded, ignore->at);
	if (move_in(s, scan, repo->state_dir) == 0)
		return 0;
	/* A repository that we cannot write to can still be judged. */
	return move_in(s, scan, file_scratch_name(s, path_join(s, str_or(getenv("TMPDIR"), "/tmp"), "bw")));
}

static struct snapshot *conclude(scope *s, struct scan *scan)
{
	struct snapshot *snapshot = NEW(s, struct snapshot);

	nodes_seal(s, &scan->nodes, &scan->store);
	*snapshot = (struct snapshot){ hash_hex(s, NODE(&scan->nodes, 0)->oid, scan->store.oid_len),
		                       scan->hidden, scan->nodes, scan->store };
	strs_add_all(s, &snapshot->hidden, scan->fixed.at);
	strs_sort(&snapshot->hidden);
	return snapshot;
}

/* Asking git for each submodule in each snapshot would cost more than looking at their files. */
static void learn_base(scope *s, struct scan *scan)
{
	if (!scan->commit || (scan->base.len && str_eq(scan->base.at[0], scan->commit)))
		return;
	const char *tree = git_tree_of(s, scan->repo, scan->commit);

	scan->base = (strs){ 0 };
	if (tree)
		strs_add_all(s, &scan->base, LIST(scan->commit, tree));
	scan->moved = true;
}

static int take(struct snapshot **out, scope *s, struct scan *scan)
{
	struct scan blank = *scan;
	uint64_t mark = scope_mark(s);
	bool warm = cache_load(s, scan) && cache_key_matches(s, scan);

	if (warm) {
		TRY(scan_stat_all(s, scan));
		TRY(scan_refresh(s, scan));
	}
	if (!warm || scan->doubt) {
		scope_rewind(s, mark);
		*scan = blank;
		TRY(scan_with_git(s, scan));
	}
	*out = conclude(s, scan);
	learn_base(s, scan);
	if (scan->doubt)
		cache_forget(s, scan);
	else if (scan->moved || scan->seeding)
		cache_save(s, scan);
	return 0;
}

int snapshot_take(struct snapshot **out, scope *s, const struct repo *repo, const strs *ignore)
{
	struct scan scan;

	TRY(open_scan(s, &scan, repo, ignore));
	return take(out, s, &scan);
}

int snapshot_of_revision(struct snapshot **out, scope *s, const struct repo *repo, const strs *ignore,
                         const char *revision)
{
	struct scan scan;

	TRY(open_scan(s, &scan, repo, ignore));
	TRY(scan_revision(s, &scan, revision));
	*out = conclude(s, &scan);
	return 0;
}

int snapshot_complete(const char **tree, scope *s, const struct repo *repo, const struct snapshot *evidence)
{
	unsigned char oid[OID_SHA256];

	(void)repo;
	nodes_name_complete(oid, s, &evidence->nodes, &evidence->store);
	*tree = hash_hex(s, oid, evidence->store.oid_len);
	return 0;
}

static void list_aside(scope *s, strs *found, const struct snapshot *snapshot, uint32_t dir,
                       const char *prefix)
{
	const struct nodes *nodes = &snapshot->nodes;

	EACH_CHILD(child, nodes, dir)
	{
		const struct node *node = NODE(nodes, child);

		if (node->kind == NODE_DIR)
			list_aside(s, found, snapshot, child,
			           str_fmt(s, "%s%s/", prefix, node_name(nodes, child)));
		if (node->kind == NODE_DIR || !node->aside || !node->mode)
			continue;
		const char *path = str_fmt(s, "%s%s", prefix, node_name(nodes, child));
		strs progress = strs_split(s, WORKFLOW_DOCUMENTS, " ");

		if (!FIND(pattern, progress, fnmatch(pattern, path, 0) == 0))
			strs_add_all(s, found, LIST(path, hash_hex(s, node->oid, snapshot->store.oid_len)));
	}
}

const char *snapshot_shipped(scope *s, const struct snapshot *snapshot)
{
	strs parts = { 0 };

	strs_add_all(s, &parts, LIST(snapshot->tree, snapshot_hidden_digest(s, snapshot, &(strs){ 0 })));
	list_aside(s, &parts, snapshot, 0, "");
	return hash_name(s, parts.at);
}

int scan_nested(scope *s, struct scan *scan, const struct repo *inner, const char *path, const char *commit)
{
	struct scan below = { inner, scan->home, .store = scan->store, .commit = commit };
	struct snapshot *snapshot;

	EACH(pattern, scan->ignore) {
		const char *rest = **pattern == '*' ? *pattern : str_after(str_after(*pattern, path), "/");

		if (rest)
			PUSH(s, below.ignore, rest);
	}
	below.excluded = below.ignore;
	int code = take(&snapshot, s, &below);

	if (code == BW_EPROGRAM)
		return fail(
		        s, code,
		        "cannot look into the repository at %s: %s; repair it, or list it in evidence.ignore",
		        path, s->message);
	TRY(code);

	const char *hidden = snapshot_hidden_digest(s, snapshot, &(strs){ 0 });
	const char *clean = commit && below.base.len ? below.base.at[1] : NULL;

	if (hidden || !str_eq(clean, snapshot->tree))
		PUSH(s, scan->hidden, str_fmt(s, "%s%s %s", snapshot->tree, str_or(hidden, ""), path));
	return 0;
}

strs snapshot_folders(scope *s, const struct snapshot *snapshot)
{
	const struct nodes *nodes = &snapshot->nodes;
	VEC(uint32_t) found = { 0 };
	strs paths = { 0 };

	PUSH(s, found, 0);
	PUSH(s, paths, ".");
	for (size_t i = 0; i < found.len; i++)
		EACH_CHILD(child, nodes, found.at[i])
		{
			if (NODE(nodes, child)->kind != NODE_DIR)
				continue;
			PUSH(s, found, child);
			PUSH(s, paths,
			     str_fmt(s, "%s%s%s", i ? paths.at[i] : "", i ? "/" : "",
			             node_name(nodes, child)));
		}
	return paths;
}

const char *snapshot_id_of(scope *s, const struct snapshot *snapshot, const char *path)
{
	const struct node *node = nodes_find(s, &snapshot->nodes, path);

	return node ? hash_hex(s, node->oid, snapshot->store.oid_len) : NULL;
}

static strs hidden_within(scope *s, const struct snapshot *snapshot, const strs *within)
{
	strs found = { 0 };

	EACH(edit, snapshot->hidden) {
		const char *path = strchr(*edit, ' ') + 1;
		bool touches = !within->len;

		EACH(place, *within)
			touches |= path_inside(path, *place) || path_inside(*place, path);
		if (touches)
			PUSH(s, found, *edit);
	}
	return found;
}

strs snapshot_hidden_paths(scope *s, const struct snapshot *snapshot, const strs *within)
{
	strs paths = hidden_within(s, snapshot, within);

	EACH(path, paths)
		*path = strchr(*path, ' ') + 1;
	return paths;
}

const char *snapshot_hidden_digest(scope *s, const struct snapshot *snapshot, const strs *within)
{
	strs edits = hidden_within(s, snapshot, within);

	return edits.len ? hash_name(s, edits.at) : NULL;
}
