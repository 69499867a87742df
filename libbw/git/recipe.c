/* Git's own recipe, which defines the id: copy the index, `add -A`, `write-tree`. All of it in private files.
 */
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/platform.h"
#include "git/scan.h"

struct recipe {
	scope *s;
	struct scan *scan;
	const char *index_file;
	struct index index;
	struct timespec index_time;
	bool complained; /* Git could not add some file. */
};

static int git(struct child *child, struct recipe *r, const char *const *args)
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
	*child = (struct child){ argv.at, r->scan->repo->root, env.at };
	TRY(git_run(r->s, child));
	return child->status > 1 ? fail(r->s, BW_EPROGRAM, "git cannot hash the files: %s",
	                                child_complaint(r->s, child))
	                         : 0;
}

/* Git rereads a file that is as new as its index, so the copy must keep the index's time. */
static int write_index(struct recipe *r)
{
	TRY(file_replace(r->s, r->index_file, r->index.bytes.at, r->index.bytes.len, 0));
	if (utimensat(AT_FDCWD, r->index_file, (struct timespec[]){ r->index_time, r->index_time }, 0) < 0)
		return fail_errno(r->s, "write", r->index_file);
	return 0;
}

/* Makes the nodes, and proves them by arriving at git's id. */
static int seed(struct recipe *r)
{
	struct scan *scan = r->scan;
	struct child child;

	TRY(git(&child, r, LIST("write-tree", "--missing-ok")));
	index_release(r->s, &r->index);
	TRY(index_read(&r->index, r->s, r->index_file, scan->store.oid_len));
	scope_release(r->s, scan->nodes.all.at);
	scan->nodes = nodes_from_index(r->s, &r->index, scan->around.habits & HABIT_SPARSE);
	nodes_seal(r->s, &scan->nodes, &(struct store){ NULL, scan->store.oid_len });
	if (!str_eq(hash_hex(r->s, NODE(&scan->nodes, 0)->oid, scan->store.oid_len),
	            str_trim(r->s, child.out.at)))
		return fail(r->s, BW_EPROGRAM, "this git writes an index that bw %s cannot read; upgrade bw",
		            BW_VERSION);
	nodes_exclude(r->s, &scan->nodes, &scan->excluded);
	return 0;
}

static int add_and_compare(struct recipe *r)
{
	struct scan *scan = r->scan;
	struct child child;
	strs args = { 0 };

	strs_add_all(
	        r->s, &args,
	        LIST("add", "-A", "--ignore-errors", scan->around.habits & HABIT_SPARSE ? "--sparse" : NULL));
	strs_add_all(r->s, &args, LIST("--", scan->ignore.len ? "." : NULL));
	/* Only to spare git the reading: nodes_exclude() decides. */
	EACH(pattern, scan->ignore)
		PUSH(r->s, args, str_fmt(r->s, ":(exclude)%s", *pattern));
	TRY(git(&child, r, args.at));
	r->complained = child.status;
	TRY(seed(r));
	scan->fixed.len = scan->hidden.len = scan->unsure.len = 0;
	scan->doubt = false;
	/* An entry's stat data says nothing of a file that git was told not to look at. */
	EACH(node, scan->nodes.all)
		node->stamp = node->kind == NODE_FIXED ? STAMP_UNSURE : node->stamp;
	TRY(scan_look(r->s, scan));
	return scan_refresh(r->s, scan);
}

/* Git compares whole seconds, so it can miss an edit that our finer stamps show. */
static int add_unsure_again(struct recipe *r)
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

static int start(struct recipe *r, git_config *config)
{
	r->index_file = path_join(
	        r->s, file_scratch_name(r->s, path_join(r->s, r->scan->home, "cache/index")), "index");
	r->scan->seeding = true;
	TRY(dir_make(r->s, path_parent(r->s, r->index_file), 0700));
	return surroundings_learn(config, r->s, r->scan);
}

int recipe_run(scope *s, struct scan *scan)
{
	const char *real = path_join(s, scan->repo->git_dir, "index");
	struct recipe r = { s, scan };
	git_config config;
	struct stat st;

	TRY(start(&r, &config));
	bool there = stat(real, &st) == 0;

	TRY(index_read(&r.index, s, real, scan->store.oid_len));
	scan->around.index_stamp = there ? scan_stamp(scan, &st) : STAMP_MISSING;
	r.index_time = there ? PLATFORM_MTIME(&st) : scan->began;
	if (r.index.bytes.len)
		TRY(write_index(&r));

	/* Which of the two shapes matters is known only once the attributes are. */
	uint64_t shapes[] = { index_shape(&r.index, false), index_shape(&r.index, true) };
	bool partial = r.index.partial;

	TRY(add_and_compare(&r));
	if (scan->unsure.len)
		TRY(add_unsure_again(&r));
	index_release(s, &r.index);
	surroundings_learn_attributes(s, scan, &config);
	scan->around.index_shape = partial ? 0 : shapes[surroundings_convert(scan)];
	scan->doubt |= (scan->around.habits & HABIT_FILTERS) != 0;
	return 0;
}

const char *git_tree_of(scope *s, const struct repo *repo, const char *revision)
{
	return git_ask(
	        s, repo->root,
	        LIST("rev-parse", "-q", "--verify", "--end-of-options", str_fmt(s, "%s^{tree}", revision)));
}

int recipe_of_revision(scope *s, struct scan *scan, const char *revision)
{
	const char *tree = git_tree_of(s, scan->repo, revision);
	struct recipe r = { s, scan };
	struct child child;
	git_config config;

	if (!tree)
		return fail(s, BW_ENOTFOUND, "%s is not a commit of this repository", revision);
	TRY(start(&r, &config));
	TRY(git(&child, &r, LIST("read-tree", tree)));
	return seed(&r);
}
