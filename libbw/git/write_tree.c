/* Git's own way, which defines the id: copy the index, `add -A`, `write-tree`, all in private files. */
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/platform.h"
#include "git/scan.h"

struct private_index {
	scope *s;
	struct scan *scan;
	const char *index_file;
	struct index index;
	struct timespec index_time;
	buf fixed;       /* The paths that the repository's index tells git not to look at. */
	buf conflicts;   /* Those that are unmerged, and that git is spared. */
	bool complained; /* Git could not add some file. */
};

static int git_fed(struct child *child, struct private_index *r, const char *const *args, const buf *input)
{
	static const char *const settings[] = { "core.splitIndex=false",      "core.untrackedCache=false",
		                                "index.sparse=false",         "core.safecrlf=false",
		                                "core.trustctime=true",       "core.checkStat=default",
		                                "core.ignoreStat=false",      "core.fsync=none",
		                                "core.sharedRepository=false" };
	strs argv = { 0 }, env = store_environment(r->s, r->scan->repo, r->scan->home);

	EACH_ROW(setting, settings)
		strs_add_all(r->s, &argv, LIST("-c", *setting));
	strs_add_all(r->s, &argv, args);
	PUSH(r->s, env, str_fmt(r->s, "GIT_INDEX_FILE=%s", r->index_file));
	*child = (struct child){ argv.at, r->scan->repo->root, env.at, input };
	TRY(git_run(r->s, child));
	return child->status > 1 ? fail(r->s, BW_EPROGRAM, "git cannot hash the files: %s",
	                                child_complaint(r->s, child))
	                         : 0;
}

static int git(struct child *child, struct private_index *r, const char *const *args)
{
	return git_fed(child, r, args, NULL);
}

/* Git rereads a file that is as new as its index, so the copy must keep the index's time. */
static int write_index(struct private_index *r)
{
	TRY(file_replace(r->s, r->index_file, r->index.bytes.at, r->index.bytes.len, 0));
	if (utimensat(AT_FDCWD, r->index_file, (struct timespec[]){ r->index_time, r->index_time }, 0) < 0)
		return fail_errno(r->s, "write", r->index_file);
	return 0;
}

static int unreadable_index(scope *s)
{
	return fail(s, BW_EPROGRAM, "this git writes an index that bw %s cannot read; upgrade bw",
	            BW_VERSION);
}

/* Makes the nodes, and proves them by arriving at git's id. */
static int seed(struct private_index *r)
{
	struct scan *scan = r->scan;
	struct child child;

	TRY(git(&child, r, LIST("write-tree", "--missing-ok")));
	index_release(r->s, &r->index);
	TRY(index_read(&r->index, r->s, r->index_file, scan->store.oid_len));
	scope_release(r->s, scan->nodes.all.at);
	scan->nodes = nodes_from_index(r->s, &r->index, scan->key.features & GIT_FEATURE_SPARSE);
	nodes_seal(r->s, &scan->nodes, &(struct store){ NULL, scan->store.oid_len });
	if (!str_eq(hash_hex(r->s, NODE(&scan->nodes, 0)->oid, scan->store.oid_len),
	            str_trim(r->s, child.out.at)))
		return unreadable_index(r->s);
	nodes_set_aside(r->s, &scan->nodes, &scan->excluded);
	return 0;
}

/* The patterns only spare git the reading: nodes_set_aside() decides. */
static int git_sparing(struct child *child, struct private_index *r, const char *const *command,
                       const strs *patterns, const strs *paths)
{
	strs args = { 0 };

	strs_add_all(r->s, &args, command);
	strs_add_all(r->s, &args, LIST("--", patterns->len || paths->len ? "." : NULL));
	EACH(pattern, *patterns)
		PUSH(r->s, args, str_fmt(r->s, ":(exclude)%s", *pattern));
	EACH(path, *paths)
		PUSH(r->s, args, str_fmt(r->s, ":(exclude,literal)%s", *path));

	int code = git(child, r, args.at);

	/* Git refuses a pattern that leads through a symbolic link or into a submodule. */
	return code == BW_EPROGRAM && patterns->len ? git_sparing(child, r, command, &(strs){ 0 }, paths)
	                                            : code;
}

static int add(struct private_index *r)
{
	bool sparse = r->scan->key.features & GIT_FEATURE_SPARSE;
	struct large_files large;
	struct child child;

	TRY(git_sparing(&child, r, LIST("ls-files", "-oz", "--exclude-standard"), &r->scan->ignore,
	                &(strs){ 0 }));

	strs untracked = strs_fields(r->s, &child.out);

	TRY(large_files_find(&large, r->s, r->scan, &r->index, &untracked));
	if (large.paths.len)
		TRY(git_fed(&child, r, LIST("update-index", "-z", "--index-info"), &large.entries));
	/* With nothing new, git need not read every folder again. */
	bool only_tracked = !untracked.len && !large.paths.len && r->index.entries.len && !sparse;

	TRY(git_sparing(
	        &child, r,
	        LIST("add", only_tracked ? "-u" : "-A", "--ignore-errors", sparse ? "--sparse" : NULL),
	        &r->scan->ignore, &large.paths));
	r->complained = child.status;
	return 0;
}

static int add_and_compare(struct private_index *r)
{
	struct scan *scan = r->scan;

	TRY(add(r));
	TRY(seed(r));
	scan->fixed = scan->hidden = scan->unsure = (strs){ 0 };
	scan->doubt = false;
	/* An entry's stat data says nothing of a file that git was told not to look at. */
	EACH(node, scan->nodes.all)
		node->stamp = node->kind == NODE_FIXED ? STAMP_UNSURE : node->stamp;
	TRY(scan_stat_all(r->s, scan));
	return scan_refresh(r->s, scan);
}

/* Git compares whole seconds, so it can miss an edit that our finer stamps show. */
static int add_unsure_again(struct private_index *r)
{
	EACH(unsure, r->scan->unsure)
		index_smudge(&r->index, index_find(&r->index, strchr(*unsure, ' ') + 1));
	TRY(write_index(r));
	TRY(add_and_compare(r));
	if (r->complained)
		strs_add_all(r->s, &r->scan->hidden, r->scan->unsure.at);
	r->scan->doubt |= r->scan->unsure.len > 0;
	return 0;
}

static int make_room(struct private_index *r)
{
	const char *dir = file_scratch_name(r->s, path_join(r->s, r->scan->home, "cache/index"));

	r->index_file = path_join(r->s, dir, "index");
	return dir_make(r->s, dir, 0700);
}

int scan_read_index(struct index *out, scope *s, struct scan *scan)
{
	struct private_index r = { s, scan, .index_time = scan->store.began };
	struct child child;

	TRY(index_read(out, s, path_join(s, scan->repo->git_dir, "index"), scan->store.oid_len));
	if (!out->partial)
		return 0;
	r.index = *out;
	TRY(make_room(&r));
	TRY(write_index(&r));
	TRY(git(&child, &r, LIST("update-index", "--force-write-index")));
	index_release(s, out);
	TRY(index_read(out, s, r.index_file, scan->store.oid_len));
	return out->partial ? unreadable_index(s) : 0;
}

static int start(struct private_index *r, git_config *config)
{
	r->scan->seeding = true;
	TRY(make_room(r));
	return cache_key_compute(config, r->s, r->scan);
}

static void note_special_entries(struct private_index *r)
{
	EACH(entry, r->index.entries) {
		const char *path = index_path(&r->index, entry);

		if (entry->mode == MODE_GITLINK)
			r->scan->key.features |= GIT_FEATURE_GITLINKS;
		if (entry->unmerged && path_matches_any(path, &r->scan->ignore))
			buf_add(r->s, &r->conflicts, path, strlen(path) + 1);
		if (entry->assumed || entry->skipped)
			buf_add(r->s, &r->fixed, path, strlen(path) + 1);
	}
}

/* Git drops one for a file or folder in its way, and it is back as soon as that goes. */
static bool lost_fixed_entry(const struct private_index *r)
{
	strs paths = strs_fields(r->s, &r->fixed);

	EACH(path, paths)
		if (!index_find(&r->index, *path))
			return true;
	return false;
}

int scan_with_git(scope *s, struct scan *scan)
{
	struct private_index r = { s, scan };
	git_config config;
	struct stat st;

	TRY(start(&r, &config));
	bool there = stat(path_join(s, scan->repo->git_dir, "index"), &st) == 0;

	TRY(scan_read_index(&r.index, s, scan));
	scan->key.index_stamp = there ? stamp_since(&st, scan->store.began) : STAMP_MISSING;
	note_special_entries(&r);
	r.index_time = there ? PLATFORM_MTIME(&st) : scan->store.began;
	if (r.index.bytes.len)
		TRY(write_index(&r));
	/* No tree can be written while one is left. */
	if (r.conflicts.len)
		TRY(git_fed(&(struct child){ 0 }, &r, LIST("update-index", "--force-remove", "-z", "--stdin"),
		            &r.conflicts));

	/* Which of the two shapes matters is known only once the attributes are. */
	uint64_t shapes[] = { index_shape(&r.index, false), index_shape(&r.index, true) };

	TRY(add_and_compare(&r));
	if (scan->unsure.len)
		TRY(add_unsure_again(&r));
	scan->doubt |= lost_fixed_entry(&r);
	index_release(s, &r.index);
	cache_key_add_attributes(s, scan, &config);
	scan->key.index_shape = shapes[git_may_convert_files(scan)];
	scan->doubt |= (scan->key.features & GIT_FEATURE_FILTERS) != 0;
	return 0;
}

const char *git_tree_of(scope *s, const struct repo *repo, const char *revision)
{
	return git_ask(
	        s, repo->root,
	        LIST("rev-parse", "-q", "--verify", "--end-of-options", str_fmt(s, "%s^{tree}", revision)));
}

int scan_revision(scope *s, struct scan *scan, const char *revision)
{
	const char *tree = git_tree_of(s, scan->repo, revision);
	struct private_index r = { s, scan };
	struct child child;
	git_config config;

	if (!tree)
		return fail(s, BW_ENOTFOUND, "%s is not a commit of this repository", revision);
	TRY(start(&r, &config));
	TRY(git(&child, &r, LIST("read-tree", tree)));
	return seed(&r);
}
