/* Brings changed nodes up to date the way `git add -A` would, or says that only git can. */
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "git/scan.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_SEARCHES = 100, MOST_ASIDE_BYTES = 64 << 20 };

/* A name that git has to be asked about. */
struct newcomer {
	uint32_t dir, node;
	const char *path;
};

struct walk {
	scope *s;
	struct scan *scan;
	struct nodes *nodes;
	buf path;    /* Absolute, of the node at hand. */
	size_t root; /* Where the relative part of it starts. */
	bool first_round;
	VEC(struct newcomer) newcomers;
	buf convertible; /* The paths of files that were read, if some attribute may convert them. */
	struct index tracked;
	uint32_t top;      /* The outermost folder that is aside, while the walk is in one. */
	int64_t top_bytes; /* What has been read in it. */
	strs to_convert;   /* Files that are aside, of which git may store something else than the bytes. */
};

static const char *relative(const struct walk *w)
{
	return w->path.at + w->root;
}

static void hide(struct walk *w, strs *list, const char *id)
{
	PUSH(w->s, *list, str_fmt(w->s, "%s %s", id, relative(w)));
}

static bool is_file(unsigned mode)
{
	return S_ISREG(mode) || S_ISLNK(mode);
}

/* It is missing, or has become something else. */
static void drop(struct walk *w, uint32_t dir, uint32_t at)
{
	struct node *node = NODE(w->nodes, at);

	w->scan->doubt |= name_holds_rules(node_name(w->nodes, at)) && !(node->aside && w->scan->seeding);
	*node = (struct node){ .name = node->name,
		               .kind = node->disk_mode ? NODE_NEW : NODE_GONE,
		               .aside = node->aside };
	NODE(w->nodes, dir)->dirty = true;
}

static int stat_node(struct walk *w, uint32_t at, const char *path)
{
	struct stat st;
	bool there = lstat(path, &st) == 0;

	if (!there && !NODE(w->nodes, at)->aside && errno != ENOENT && errno != ENOTDIR && errno != EACCES)
		return fail_errno(w->s, "look at", path);
	scan_compare(w->scan, NODE(w->nodes, at), there ? &st : NULL);
	return 0;
}

static uint16_t mode_in_tree(const struct scan *scan, const struct node *node)
{
	if (S_ISLNK(node->disk_mode))
		return MODE_LINK;
	bool executable = scan->key.features & GIT_FEATURE_NO_MODES ? node->mode == MODE_EXEC
	                                                            : node->disk_mode & S_IXUSR;

	return executable ? MODE_EXEC : MODE_FILE;
}

/* Whether git could store something else for this file than its bytes under this mode. */
static bool needs_git(const struct walk *w, uint32_t at, bool has_cr, uint16_t mode)
{
	const char *name = node_name(w->nodes, at);
	uint64_t features = w->scan->key.features;
	uint16_t was = NODE(w->nodes, at)->mode;

	return name_holds_rules(name) || (mode == MODE_LINK && git_may_refuse_name(name)) ||
	       ((features & GIT_FEATURE_CONVERTS_CR) && has_cr) ||
	       ((features & GIT_FEATURE_LOOSE_NAMES) && was && (was == MODE_LINK) != (mode == MODE_LINK));
}

/* No verdict rests on such a file, so one that is large or cannot be read stays as it last was. */
static int refresh_file_aside(struct walk *w, uint32_t dir, uint32_t at)
{
	struct scan *scan = w->scan;
	struct node *node = NODE(w->nodes, at), was = *node;
	uint16_t mode = mode_in_tree(scan, node);
	struct stat st;
	bool has_cr;

	if (lstat(w->path.at, &st) < 0 || st.st_size > LARGEST_KEPT)
		return 0;
	w->top_bytes += st.st_size;
	if (w->top && w->top_bytes > MOST_ASIDE_BYTES)
		return BW_ELIMIT;
	if (object_put_path(node->oid, &has_cr, w->s, &scan->store, w->path.at, mode == MODE_LINK) < 0)
		return 0;
	node->mode = mode;
	NODE(w->nodes, dir)->dirty = true;
	scan->doubt |= !scan->seeding && name_holds_rules(node_name(w->nodes, at)) &&
	               memcmp(was.oid, node->oid, sizeof(was.oid)) != 0;
	if (mode != MODE_LINK && !strpbrk(relative(w), "\r\n") &&
	    (has_cr || (scan->key.features & GIT_FEATURE_CONVERTS_ALL)))
		PUSH(w->s, w->to_convert, str_copy(w->s, relative(w)));
	return 0;
}

static void convert_files_aside(struct walk *w)
{
	buf paths = { 0 };
	struct child git = { LIST("-c", "core.safecrlf=false", "hash-object", "-w", "--stdin-paths"),
		             w->scan->repo->root, store_environment(w->s, w->scan->repo, w->scan->home).at,
		             &paths };

	EACH(path, w->to_convert)
		buf_fmt(w->s, &paths, "./%s\n", *path);
	git_run(w->s, &git);

	strs ids = strs_split(w->s, buf_text(&git.out), "\n");

	for (size_t i = 0; i < ids.len && i < w->to_convert.len; i++) {
		uint32_t at = nodes_at(w->s, w->nodes, w->to_convert.at[i]);

		if (at)
			object_parse_id(NODE(w->nodes, at)->oid, ids.at[i]);
	}
}

static int refresh_file(struct walk *w, uint32_t dir, uint32_t at)
{
	struct scan *scan = w->scan;
	struct node *node = NODE(w->nodes, at);
	uint16_t mode = mode_in_tree(scan, node);
	struct store store = scan->store;
	unsigned char oid[OID_SHA256];
	bool has_cr;

	store.dir = node->kind == NODE_FILE ? store.dir : NULL;
	memcpy(oid, node->oid, sizeof(oid));

	int code = object_put_path(oid, &has_cr, w->s, &store, w->path.at, mode == MODE_LINK);

	if (code < 0 && (code == BW_ETIMEOUT || access(w->path.at, R_OK) == 0))
		return code;
	if (code < 0) {
		hide(w, &scan->hidden, str_fmt(w->s, "unreadable-%llx", (unsigned long long)node->stamp));
		scan->doubt = true;
		return 0;
	}
	bool same = memcmp(oid, node->oid, sizeof(oid)) == 0;

	if (node->kind == NODE_FILE && !scan->seeding && (scan->key.features & GIT_FEATURE_CONVERTS_ALL))
		buf_add(w->s, &w->convertible, relative(w), strlen(relative(w)) + 1);
	if (node->kind == NODE_RULES) {
		scan->doubt |= scan->seeding ? node->stamp == STAMP_UNSURE : !same;
		memcpy(node->oid, oid, sizeof(oid));
	} else if (node->kind == NODE_FIXED) {
		if (!same)
			hide(w, &scan->fixed, hash_hex(w->s, oid, store.oid_len));
	} else if (scan->seeding && !node->mode) {
		/* Git refused it, or it came just after git had looked. */
		hide(w, &scan->hidden, hash_hex(w->s, oid, store.oid_len));
		scan->doubt = true;
	} else if (scan->seeding) {
		if (!same)
			hide(w, &scan->unsure, hash_hex(w->s, oid, store.oid_len));
	} else if (!same || mode != node->mode || has_cr) {
		scan->doubt |= needs_git(w, at, has_cr, mode);
		memcpy(node->oid, oid, sizeof(oid));
		node->mode = mode;
		NODE(w->nodes, dir)->dirty = true;
	}
	return 0;
}

static int refresh_fixed(struct walk *w, uint32_t dir, uint32_t at)
{
	const struct node *node = NODE(w->nodes, at);

	w->scan->doubt |= !w->scan->seeding || S_ISDIR(node->disk_mode);
	if (is_file(node->disk_mode))
		return refresh_file(w, dir, at);
	if (node->disk_mode || !node->pinned)
		hide(w, &w->scan->fixed, "absent");
	return 0;
}

static int refresh_nested(struct walk *w, uint32_t at)
{
	struct node *node = NODE(w->nodes, at);
	const struct repo *inner =
	        S_ISDIR(node->disk_mode) ? repo_at(w->s, str_copy(w->s, w->path.at)) : NULL;
	const char *head = inner ? repo_head(w->s, inner).commit : NULL;
	const char *known =
	        node->kind == NODE_GITLINK ? hash_hex(w->s, node->oid, w->scan->store.oid_len) : NULL;

	/* Here `pinned` remembers a submodule that is not checked out. */
	if (w->scan->seeding)
		node->pinned = !inner;
	else if (node->pinned == !!inner || (inner && !str_eq(head, known)) ||
	         (node->changed && !S_ISDIR(node->disk_mode)))
		w->scan->doubt = true;
	return inner && (w->scan->seeding || !w->scan->doubt)
	               ? scan_nested(w->s, w->scan, inner, relative(w), known)
	               : 0;
}

/* Finds the names that a folder has gained. Those that it lost are known from their own stat. */
static int relist(struct walk *w, uint32_t dir)
{
	strs names, gained = { 0 };

	TRY(dir_read(&names, w->s, w->path.at));
	EACH_CHILD(child, w->nodes, dir)
	{
		struct node *node = NODE(w->nodes, child);
		bool was_dir = S_ISDIR(node->disk_mode), was_file = is_file(node->disk_mode);

		if (node->kind != NODE_IGNORED || node->pinned)
			continue;
		TRY(stat_node(w, child, path_join(w->s, w->path.at, node_name(w->nodes, child))));
		if (!node->disk_mode || S_ISDIR(node->disk_mode) != was_dir ||
		    is_file(node->disk_mode) != was_file)
			*node = (struct node){ .name = node->name,
				               .kind = node->disk_mode ? NODE_NEW : NODE_GONE,
				               .aside = node->aside };
		NODE(w->nodes, dir)->dirty |= node->aside;
	}
	EACH(name, names) {
		if (!str_eq(*name, ".git")) {
			if (!node_child(w->nodes, dir, *name))
				PUSH(w->s, gained, *name);
		} else if (NODE(w->nodes, dir)->aside) {
			return BW_EEXISTS;
		} else if (dir && w->scan->seeding && !NODE(w->nodes, dir)->count &&
		           repo_at(w->s, w->path.at)) {
			NODE(w->nodes, dir)->kind = NODE_UNBORN;
			return refresh_nested(w, dir);
		} else {
			w->scan->doubt |= dir != 0;
		}
	}
	if (gained.len && w->top && nodes_count(w->nodes, w->top) + gained.len > MOST_ASIDE)
		return BW_ELIMIT;
	if (gained.len)
		nodes_add(w->s, w->nodes, dir, &gained);
	for (size_t i = names.len; i--;)
		scope_release(w->s, (void *)names.at[i]);
	scope_release(w->s, (void *)names.at);
	return 0;
}

static int refresh_dir(struct walk *w, uint32_t dir);

/* A folder that is too large or broken, or is a repository, is frozen. Only the first spreads outwards. */
static int refresh_dir_aside(struct walk *w, uint32_t at)
{
	size_t newcomers = w->newcomers.len;

	if (!w->top)
		w->top = at, w->top_bytes = 0;

	int code = refresh_dir(w, at);

	if (w->top == at)
		w->top = 0;
	if (code == BW_ELIMIT && w->top)
		return code;
	if (code < 0) {
		w->newcomers.len = newcomers;
		node_freeze(NODE(w->nodes, at));
	}
	return 0;
}

static int refresh_node(struct walk *w, uint32_t dir, uint32_t at)
{
	struct node *node = NODE(w->nodes, at);
	bool fits = node->kind == NODE_DIR ? S_ISDIR(node->disk_mode) : is_file(node->disk_mode);

	switch (node->kind) {
	case NODE_DIR:
		if (node->aside && (fits || node->pinned))
			return refresh_dir_aside(w, at);
		w->scan->doubt |=
		        node->pinned && !fits && node->changed && (node->disk_mode || !w->scan->seeding);
		if (fits || node->pinned)
			return refresh_dir(w, at);
		break;
	case NODE_FILE:
	case NODE_RULES:
		if (fits)
			return node->aside && node->kind == NODE_FILE ? refresh_file_aside(w, dir, at)
			                                              : refresh_file(w, dir, at);
		if (node->aside && node->kind == NODE_RULES && node->pinned)
			return 0;
		break;
	case NODE_FIXED:
		return refresh_fixed(w, dir, at);
	case NODE_GITLINK:
	case NODE_UNBORN:
		return w->first_round ? refresh_nested(w, at) : 0;
	default:
		return 0;
	}
	/* What the index holds decides whether a sparse checkout may lose this. */
	w->scan->doubt |= !node->aside && (w->scan->key.features & GIT_FEATURE_SPARSE);
	drop(w, dir, at);
	return 0;
}

static int refresh_dir(struct walk *w, uint32_t dir)
{
	size_t len = w->path.len;

	if (NODE(w->nodes, dir)->changed && S_ISDIR(NODE(w->nodes, dir)->disk_mode))
		TRY(relist(w, dir));
	EACH_CHILD(child, w->nodes, dir)
	{
		const struct node *node = NODE(w->nodes, child);
		bool quiet = node->kind == NODE_FILE || node->kind == NODE_FIXED || node->kind == NODE_RULES;

		if ((quiet && !node->changed) || node->kind == NODE_IGNORED || node->kind == NODE_GONE)
			continue;
		if (w->scan->doubt && !w->scan->seeding)
			break;
		w->scan->moved |= node->changed;
		w->path.len = len;
		buf_char(w->s, &w->path, '/');
		buf_str(w->s, &w->path, node_name(w->nodes, child));
		TRY(refresh_node(w, dir, child));
		NODE(w->nodes, child)->changed = false;
		if (NODE(w->nodes, child)->kind == NODE_NEW)
			PUSH(w->s, w->newcomers,
			     (struct newcomer){ dir, child, str_copy(w->s, relative(w)) });
	}
	return 0;
}

static int read_tracked(struct walk *w)
{
	return w->tracked.oid_len ? 0 : scan_read_index(&w->tracked, w->s, w->scan);
}

/* Git never ignores what its index holds, though check-ignore is far quicker when it need not read that. */
static int consult_index(bool *ignored, struct walk *w, const char *path, bool dir, bool aside)
{
	bool may_be_submodule = dir && (w->scan->key.features & GIT_FEATURE_GITLINKS);

	if (!*ignored && (aside || !may_be_submodule))
		return 0;
	TRY(read_tracked(w));

	bool as_file = index_find(&w->tracked, path),
	     as_dir = index_find(&w->tracked, str_fmt(w->s, "%s/", path));

	/* A file that has taken the place of a tracked folder, or the reverse, is git's to judge. */
	w->scan->doubt |= !aside && (dir ? as_file : as_dir);
	*ignored &= !(dir ? as_dir : as_file);
	return 0;
}

static int doubt_name(struct walk *w, const struct newcomer *newcomer, bool ignored)
{
	const char *name = path_base(newcomer->path);

	w->scan->doubt |= name_holds_rules(name) || (!ignored && git_may_refuse_name(name));
	if (w->scan->doubt || !(w->scan->key.features & GIT_FEATURE_LOOSE_NAMES))
		return 0;
	TRY(read_tracked(w));
	/* Each of these is a search, so git is quicker for many names. */
	w->scan->doubt = w->newcomers.len > MOST_SEARCHES ||
	                 name_may_be_respelled(w->nodes, newcomer->dir, name) ||
	                 index_has_in_any_case(&w->tracked, newcomer->path);
	return 0;
}

static int admit(struct walk *w, const struct newcomer *newcomer, bool ignored)
{
	NODE(w->nodes, newcomer->node)->aside = NODE(w->nodes, newcomer->dir)->aside;
	TRY(stat_node(w, newcomer->node, path_join(w->s, w->scan->repo->root, newcomer->path)));

	struct node *node = NODE(w->nodes, newcomer->node);
	bool dir = S_ISDIR(node->disk_mode), rules = name_holds_rules(path_base(newcomer->path));

	node->aside |= path_matches_any(dir ? str_fmt(w->s, "%s/", newcomer->path) : newcomer->path,
	                                &w->scan->excluded);
	TRY(consult_index(&ignored, w, newcomer->path, dir, node->aside));
	if (!w->scan->seeding && (rules || !node->aside))
		TRY(doubt_name(w, newcomer, ignored));
	if (!node->disk_mode)
		node->kind = NODE_GONE;
	else if (!dir && !is_file(node->disk_mode))
		node->kind = NODE_IGNORED;
	else if (ignored)
		node->kind = rules && !dir ? NODE_RULES : NODE_IGNORED;
	else
		node->kind = dir ? NODE_DIR : NODE_FILE;
	node->changed = true;
	return 0;
}

static int admit_newcomers(struct walk *w)
{
	buf paths = { 0 };
	struct child git = { LIST("check-ignore", "--no-index", "--stdin", "-z"), w->scan->repo->root,
		             .input = &paths };

	/* The ./ keeps a name that starts with a colon from being read as pathspec magic. */
	EACH(newcomer, w->newcomers) {
		buf_str(w->s, &paths, "./");
		buf_add(w->s, &paths, newcomer->path, strlen(newcomer->path) + 1);
	}
	TRY(git_run(w->s, &git));
	if (git.status > 1 && w->scan->seeding)
		return fail(w->s, BW_EPROGRAM, "git failed: %s", child_complaint(w->s, &git));
	w->scan->doubt |= git.status > 1;

	strs ignored = strs_fields(w->s, &git.out);
	size_t next = 0;

	EACH(newcomer, w->newcomers) {
		bool is_next =
		        next < ignored.len && str_eq(str_after(ignored.at[next], "./"), newcomer->path);

		next += is_next;
		TRY(admit(w, newcomer, is_next));
	}
	return 0;
}

int scan_refresh(scope *s, struct scan *scan)
{
	struct walk w = { s, scan, &scan->nodes, .root = strlen(scan->repo->root) + 1, .first_round = true };

	scan->moved |= NODE(w.nodes, 0)->changed;
	/* Each round goes one folder deeper into what is new, since an ignored folder must not be entered. */
	do {
		w.path.len = w.newcomers.len = 0;
		buf_str(s, &w.path, scan->repo->root);
		TRY(refresh_dir(&w, 0));
		NODE(w.nodes, 0)->changed = w.first_round = false;
		if (w.newcomers.len && (scan->seeding || !scan->doubt))
			TRY(admit_newcomers(&w));
	} while (w.newcomers.len && (scan->seeding || !scan->doubt));
	index_release(s, &w.tracked);
	if (w.to_convert.len && (scan->seeding || git_may_convert_files(scan)))
		convert_files_aside(&w);
	scan->doubt =
	        scan->doubt || (w.convertible.len && attributes_convert_any(s, scan->repo, &w.convertible));
	return 0;
}
