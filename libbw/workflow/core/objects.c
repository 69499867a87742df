#include "workflow/core/objects.h"

#include "base/text.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#define KEPT "reviews/objects"

struct slot {
	void *object;
	void (*release)(void);
};

static void drop_slot(void *held)
{
	const struct slot *slot = held;

	if (slot->object)
		((void (*)(void *))slot->release)(slot->object);
}

void *objects_slot(scope *s, void (*release)(void))
{
	struct slot *slot = scope_hold(s, sizeof(*slot), drop_slot);

	slot->release = release;
	return slot;
}

/* Never shut down: that would strand what libgit2 keeps for each of the program's other threads. */
static void start_library(void)
{
	/* Extensions of git's format that change nothing about how objects and refs are read. */
	static const char *harmless[] = { "relativeworktrees", "worktreeconfig", "preciousobjects" };

	git_libgit2_init();
	git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, COUNT(harmless));
}

static void drop_text(void *text)
{
	git_buf_dispose(text);
}

int objects_check(work *w, int code, const char *doing)
{
	const git_error *error = code < 0 ? git_error_last() : NULL;

	if (code >= 0)
		return 0;
	return fail(w->s, code == GIT_ENOTFOUND ? BW_ENOTFOUND : BW_EPROGRAM, "cannot %s: %s", doing,
	            error ? error->message : "libgit2 failed");
}

int objects_open(work *w)
{
	scope *s = w->s;

	if (w->git)
		return 0;
	static pthread_once_t started = PTHREAD_ONCE_INIT;
	git_repository **repository = OWNED(s, git_repository), **trees = OWNED(s, git_repository);
	git_odb **odb = OWNED(s, git_odb);

	pthread_once(&started, start_library);
	if (objects_check(w, git_repository_open(repository, w->root), "open this repository with libgit2") <
	    0)
		return fail(s, BW_EPROGRAM,
		            "%s. Changes, TDD phases, review and attestations need libgit2%s. Checks are not "
		            "affected",
		            s->message,
		            strstr(s->message, "objectformat") || strstr(s->message, "refstorage")
		                    ? ", which reads no SHA-256 or reftable repository"
		                    : "");
	TRY(objects_check(w, git_repository_odb(odb, *repository), "read the repository's objects"));
	for (const char *const *store = LIST("objects", KEPT); *store; store++)
		TRY(objects_check(w, git_odb_add_disk_alternate(*odb, path_join(s, w->state, *store)),
		                  "read the snapshots"));
	TRY(objects_check(w, git_repository_wrap_odb(trees, *odb), "read the snapshots"));
	w->git = *repository, w->trees = *trees;
	return 0;
}

const char *objects_hex(scope *s, const git_oid *id)
{
	return str_copy(s, git_oid_tostr_s(id));
}

int objects_commit(git_commit **out, work *w, const char *revision)
{
	TRY(objects_open(w));

	git_object **named = OWNED(w->s, git_object), **commit = OWNED(w->s, git_object);

	if (git_revparse_single(named, w->git, revision) < 0 ||
	    git_object_peel(commit, *named, GIT_OBJECT_COMMIT) < 0)
		return fail(w->s, BW_ENOTFOUND, "\"%s\" names no commit here",
		            text_brief(w->s, revision, 80));
	*out = (git_commit *)*commit;
	return 0;
}

const char *objects_setting(work *w, const char *key)
{
	git_config **config = objects_open(w) < 0 ? NULL : OWNED(w->s, git_config);
	const char *value;

	return config && git_repository_config_snapshot(config, w->git) == 0 &&
	                       git_config_get_string(&value, *config, key) == 0
	               ? value
	               : NULL;
}

static int tree_of(git_tree **out, work *w, const char *id)
{
	git_tree **tree = OWNED(w->s, git_tree);
	git_oid oid;

	if (id && (git_oid_fromstrp(&oid, id) < 0 || git_tree_lookup(tree, w->trees, &oid) < 0))
		return fail(w->s, BW_ENOTFOUND, "the snapshot %.12s is no longer kept", id);
	*out = *tree;
	return 0;
}

/* @p filter is optional, and may leave files out. */
static int diff_of(git_diff **out, work *w, const char *from, const char *to, git_diff_notify_cb filter,
                   void *arg)
{
	git_diff_options options;
	git_tree *old, *new;

	TRY(objects_open(w));
	TRY(tree_of(&old, w, from));
	TRY(tree_of(&new, w, to));

	git_diff **diff = OWNED(w->s, git_diff);

	/* The prefixes are given so that a person's diff settings change nothing. */
	git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
	options.old_prefix = "a", options.new_prefix = "b";
	options.notify_cb = filter, options.payload = arg;
	TRY(objects_check(w, git_diff_tree_to_tree(diff, w->trees, old, new, &options),
	                  "compare two snapshots"));
	*out = *diff;
	return 0;
}

int objects_changed(strs *out, work *w, const char *from, const char *to)
{
	git_diff *diff;

	*out = (strs){ 0 };
	if (str_eq(from, to))
		return 0;
	TRY(diff_of(&diff, w, from, to, NULL, NULL));
	for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
		const char *path = git_diff_get_delta(diff, i)->new_file.path;

		PUSH(w->s, *out, str_copy(w->s, text_valid(w->s, path, strlen(path))));
	}
	return 0;
}

/* JSON cannot carry such bytes. Without its file names, git refuses the patch instead of writing escapes. */
static const char *patch_text(scope *s, const git_buf *patch)
{
	const char *text = text_valid(s, patch->ptr, patch->size);
	const char *names = strlen(text) == patch->size ? NULL : strstr(text, "\n--- ");
	const char *hunks = names ? strstr(names, "\n@@ ") : NULL;

	return hunks ? str_fmt(s, "%.*s\nFiles that are not UTF-8 differ%s", (int)(names - text), text, hunks)
	             : text;
}

/* A file that became a link, or the reverse, comes as two changes, and in an order that git cannot apply. */
static void add_row(json_t *files, scope *s, json_t *item)
{
	json_t *last = json_array_get(files, json_array_size(files) - 1);

	if (!js_says(last, "path", js_str(item, "path")) || !js_says(last, "status", "added")) {
		js_add(s, files, item);
		return;
	}
	js_set(s, last, "status:s removed:I unread:B binary:b patch:S", "modified", js_int(item, "removed"),
	       js_is(item, "unread"), js_is(last, "binary") || js_is(item, "binary"),
	       js_str(item, "patch") ? str_fmt(s, "%s%s", js_str(item, "patch"), js_str(last, "patch"))
	                             : NULL);
}

static void add_file(json_t *files, scope *s, git_diff *diff, size_t index, bool patches)
{
	git_patch **patch = OWNED(s, git_patch);
	git_buf *text = scope_hold(s, sizeof(*text), drop_text);
	size_t added = 0, removed = 0;
	/* A snapshot names a very large file without keeping it. */
	bool kept = git_patch_from_diff(patch, diff, index) == 0 && *patch;
	const git_diff_delta *delta = git_diff_get_delta(diff, index);
	bool renamed = delta->status == GIT_DELTA_RENAMED;

	if (kept)
		git_patch_line_stats(NULL, &added, &removed, *patch);
	json_t *item =
	        js_object(s, "path:s oldPath:s status:s added:I removed:I binary:b", delta->new_file.path,
	                  renamed ? delta->old_file.path : NULL,
	                  renamed                              ? "renamed"
	                  : delta->status == GIT_DELTA_ADDED   ? "added"
	                  : delta->status == GIT_DELTA_DELETED ? "deleted"
	                                                       : "modified",
	                  (int64_t)added, (int64_t)removed, !kept || (delta->flags & GIT_DIFF_FLAG_BINARY));

	js_set(s, item, "unread:B", !kept);
	if (patches)
		js_set(s, item, "patch:s",
		       kept && git_patch_to_buf(text, *patch) == 0
		               ? patch_text(s, text)
		               : str_fmt(s, "# %s changed, but is too large or no longer kept\n",
		                         text_brief(s, delta->new_file.path, 200)));
	add_row(files, s, item);
}

static void add_files(json_t *files, scope *s, git_diff *diff, bool patches)
{
	for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
		uint64_t mark = scope_mark(s);

		add_file(files, s, diff, i, patches);
		scope_rewind(s, mark);
	}
}

struct delta_filter {
	git_odb *odb;
	bool kept; /* Which files pass. */
};

static int skip_unwanted_delta(const git_diff *diff, const git_diff_delta *delta, const char *pathspec,
                               void *arg)
{
	const struct delta_filter *sieve = arg;
	const git_diff_file *side = delta->status == GIT_DELTA_DELETED ? &delta->old_file : &delta->new_file;

	(void)diff, (void)pathspec;
	return (git_odb_exists(sieve->odb, &side->id) == 1) != sieve->kept;
}

int objects_files(json_t **out, work *w, const char *from, const char *to, bool patches)
{
	git_diff_find_options renames;
	git_diff *diff;

	TRY(diff_of(&diff, w, from, to, NULL, NULL));
	git_diff_find_options_init(&renames, GIT_DIFF_FIND_OPTIONS_VERSION);
	renames.flags = GIT_DIFF_FIND_RENAMES;
	*out = js_array(w->s);
	/* The search for renames gives up at a file that was not kept, so those go apart. */
	if (git_diff_find_similar(diff, &renames) < 0) {
		git_odb **odb = OWNED(w->s, git_odb);

		TRY(objects_check(w, git_repository_odb(odb, w->trees), "read the snapshots"));
		TRY(diff_of(&diff, w, from, to, skip_unwanted_delta, &(struct delta_filter){ *odb, false }));
		add_files(*out, w->s, diff, patches);
		TRY(diff_of(&diff, w, from, to, skip_unwanted_delta, &(struct delta_filter){ *odb, true }));
		git_diff_find_similar(diff, &renames);
	}
	add_files(*out, w->s, diff, patches);
	return 0;
}

struct keeping {
	work *w;
	git_odb *from, *into;
};

/* A loose object is linked, which costs next to nothing. Only a packed one is copied. */
static int keep_object(const struct keeping *k, const git_oid *id)
{
	scope *s = k->w->s;
	const char *hex = objects_hex(s, id), *name = str_fmt(s, "%.2s/%s", hex, hex + 2);
	const char *target = str_fmt(s, "%s/" KEPT "/%s", k->w->state, name);
	git_odb_object **object = OWNED(s, git_odb_object);
	git_oid written;

	mkdir(path_parent(s, target), 0700);
	for (const char *const *home = LIST(k->w->state, bw_repo_git_dir(k->w->repo)); *home; home++)
		if (link(str_fmt(s, "%s/objects/%s", *home, name), target) == 0 || errno == EEXIST)
			return 0;
	if (git_odb_read(object, k->from, id) < 0)
		return 0;
	return objects_check(k->w,
	                     git_odb_write(&written, k->into, git_odb_object_data(*object),
	                                   git_odb_object_size(*object), git_odb_object_type(*object)),
	                     "freeze the candidate");
}

static int keep_tree(const struct keeping *k, const git_oid *old_id, const git_oid *new_id)
{
	scope *s = k->w->s;
	git_tree *old, *new;

	TRY(tree_of(&old, k->w, old_id ? objects_hex(s, old_id) : NULL));
	TRY(tree_of(&new, k->w, objects_hex(s, new_id)));
	TRY(keep_object(k, new_id));
	for (size_t i = 0; i < git_tree_entrycount(new); i++) {
		const git_tree_entry *entry = git_tree_entry_byindex(new, i);
		const git_tree_entry *before =
		        old ? git_tree_entry_byname(old, git_tree_entry_name(entry)) : NULL;
		git_object_t type = git_tree_entry_type(entry);
		uint64_t mark = scope_mark(s);

		if (before && git_oid_equal(git_tree_entry_id(before), git_tree_entry_id(entry)))
			continue;
		if (type == GIT_OBJECT_TREE)
			TRY(keep_tree(k,
			              before && git_tree_entry_type(before) == type
			                      ? git_tree_entry_id(before)
			                      : NULL,
			              git_tree_entry_id(entry)));
		else if (type == GIT_OBJECT_BLOB)
			TRY(keep_object(k, git_tree_entry_id(entry)));
		scope_rewind(s, mark);
	}
	return 0;
}

int objects_keep(work *w, const char *from, const char *to)
{
	const char *dir = path_join(w->s, w->state, KEPT);
	git_tree *old, *new;

	TRY(objects_open(w));

	git_odb **source = OWNED(w->s, git_odb), **kept = OWNED(w->s, git_odb);

	TRY(dir_make(w->s, dir, 0700));
	TRY(objects_check(w, git_repository_odb(source, w->git), "read the repository's objects"));
	TRY(objects_check(w, git_odb_open(kept, dir), "freeze the candidate"));
	TRY(tree_of(&old, w, from));
	TRY(tree_of(&new, w, to));
	return keep_tree(&(struct keeping){ w, *source, *kept }, old ? git_tree_id(old) : NULL,
	                 git_tree_id(new));
}
