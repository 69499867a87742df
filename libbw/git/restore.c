/* Putting a restore point back. What that replaces goes into a point of its own first. */
#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "git/object.h"
#include "git/points.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

struct restoring {
	scope *s;
	const struct repo *home, *repo;
	struct undo *undo;
	size_t oid_len;
	const json_t *index; /* NULL if nothing is to be staged. */
	struct point chosen; /* The part of the point that is asked for. */
	struct point *before;
	strs newer, blocked;
};

static bool is_asked_for(scope *s, const struct undo *undo, const struct point *point,
                         const struct point_file *item)
{
	EACH(path, undo->paths)
		if (path_inside(path_join(s, point->root, item->path),
		                path_clean(s, path_join(s, point->root, *path))))
			return true;
	return !undo->paths.len;
}

static int choose_point(scope *s, const struct repo *home, struct undo *undo)
{
	point_list points = points_list(s, home);

	EACH_OF(point, points) {
		bool fits = undo->id ? str_starts(point->id, undo->id)
		                     : FIND(item, point->files,
		                            item->lost && !item->restored &&
		                                    is_asked_for(s, undo, point, item)) ||
		                               (!undo->paths.len &&
		                                FIND(ref, point->refs, ref->lost && !ref->restored));

		if (fits && undo->id && undo->point)
			return fail(s, BW_EINVAL, "several restore points start with %s; type more of the id",
			            text_brief(s, undo->id, 60));
		undo->point = fits && !undo->point ? point : undo->point;
	}
	EACH_OF(point, points)
		if (!undo->point && !undo->id && undo->paths.len &&
		    FIND(item, point->files, is_asked_for(s, undo, point, item)))
			undo->point = point;
	if (undo->point)
		return 0;
	return fail(s, BW_ENOTFOUND, "%s; `bw undo --list` shows the restore points",
	            undo->id ? str_fmt(s, "there is no restore point %s", text_brief(s, undo->id, 60))
	            : undo->paths.len ? str_fmt(s, "no restore point holds %s", text_some(s, &undo->paths))
	                              : "there is no lost work to bring back");
}

/* A link in a folder's place would lead the file somewhere else. */
static bool has_room(const struct restoring *r, const char *path)
{
	struct stat st;

	if (lstat(path, &st) == 0 && !S_ISREG(st.st_mode) && !S_ISLNK(st.st_mode))
		return false;
	for (path = path_parent(r->s, path); strlen(path) > strlen(r->chosen.root);
	     path = path_parent(r->s, path))
		if (lstat(path, &st) == 0 && !S_ISDIR(st.st_mode))
			return false;
	return true;
}

static void look_at(struct restoring *r, struct point_file *item)
{
	scope *s = r->s;
	const char *path = path_join(s, r->chosen.root, item->path),
	           *now = version_on_disk(s, r->oid_len, path);
	const char *staged = r->index && item->staged
	                             ? str_or(js_str(r->index, hash_name(s, LIST(item->path))), NO_FILE)
	                             : NULL;
	bool writes = !str_eq(item->saved, now) && !str_eq(item->saved, item->after) &&
	              !str_eq(item->saved, "other");
	bool stages = staged && !str_eq(staged, item->staged);
	bool as_left = str_eq(now, NO_FILE) ||
	               (item->after ? str_eq(now, item->after) : index_holds_content(s, r->repo, path));
	bool newer =
	        (writes && !as_left) || (stages && item->staged_after && !str_eq(staged, item->staged_after));

	item->restored = true;
	if (writes && (!has_room(r, path) || str_eq(now, "other")))
		PUSH(s, r->blocked, item->path);
	if (newer)
		PUSH(s, r->newer, item->path);
	if (!writes && !stages)
		return;
	PUSH(s, r->chosen.files, item);
	PUSH(s, r->before->files,
	     COPY(s, (struct point_file){ item->path, .after = writes ? item->saved : now,
	                                  .staged = stages ? staged : NULL,
	                                  .staged_after = stages ? item->staged : NULL, .lost = newer }));
}

static int damaged(const struct restoring *r, const struct point_file *item)
{
	return fail(r->s, BW_EIO, "the copy of %s in %s is damaged", text_brief(r->s, item->path, 200),
	            r->chosen.id);
}

static int copy_out(const struct restoring *r, const struct point_file *item, const char *to)
{
	scope *s = r->s;
	mode_t mode = (mode_t)strtol(item->saved, NULL, 8);
	file *data, *copy;
	buf part = { 0 };

	if (item->size < 0 || (S_ISLNK(mode) && item->size > PATH_MAX))
		return damaged(r, item);
	TRY(file_open(&data, s, point_path(s, r->home, r->chosen.id, "data"), O_RDONLY));
	if (S_ISLNK(mode)) {
		TRY(file_read_at(&part, s, data, item->offset, (size_t)item->size));
		return symlink(part.at, to) < 0 ? fail_errno(s, "write", to) : 0;
	}
	TRY(file_open(&copy, s, to, O_WRONLY | O_CREAT | O_EXCL));
	for (int64_t at = 0; at < item->size; at += 1 << 18) {
		part.len = 0;
		TRY(file_read_at(&part, s, data, item->offset + at,
		                 item->size - at < 1 << 18 ? (size_t)(item->size - at) : 1 << 18));
		TRY(file_write(s, copy, part.at, part.len));
	}
	return fchmod(copy->fd, mode & 07777) < 0 ? fail_errno(s, "write", to) : 0;
}

static int put_file(const struct restoring *r, const struct point_file *item)
{
	scope *s = r->s;
	const char *path = path_join(s, r->chosen.root, item->path), *dir = path_parent(s, path);
	const char *scratch = file_scratch_name(s, path_join(s, dir, ".undo"));

	if (str_eq(item->saved, NO_FILE))
		return unlink(path) < 0 ? fail_errno(s, "remove", path) : 0;
	TRY(dir_make(s, dir, 0777));
	TRY(copy_out(r, item, scratch));
	if (!str_eq(strchr(version_on_disk(s, r->oid_len, scratch), ' '), strchr(item->saved, ' ')))
		return damaged(r, item);
	return rename(scratch, path) < 0 ? fail_errno(s, "write", path) : 0;
}

static int unpack_objects(const struct restoring *r)
{
	const char *dir = point_path(r->s, r->home, r->chosen.id, "objects/pack");
	strs names = r->index || r->chosen.refs.len ? dir_list(r->s, dir) : (strs){ 0 };
	const char *name = FIND(each, names, str_ends(each, ".pack"));
	buf pack;

	if (!name)
		return 0;
	TRY(file_read(&pack, r->s, path_join(r->s, dir, name), POINT_MOST_BYTES));
	return git_must(r->s, &(struct child){ LIST("unpack-objects", "-q"), r->repo->root, .input = &pack });
}

static int put_files(const struct restoring *r)
{
	scope *s = r->s;
	buf entries = { 0 };

	for (size_t i = 0; i < r->chosen.files.len; i++) {
		const struct point_file *item = r->chosen.files.at[i], *was = r->before->files.at[i];
		uint64_t mark = scope_mark(s);

		if (!str_eq(was->saved, was->after))
			TRY(put_file(r, item));
		scope_rewind(s, mark);
		PUSH(s, r->undo->restored, item->path);
		if (!was->staged)
			continue;
		buf_fmt(s, &entries, "%s\t%s",
		        str_eq(item->staged, NO_FILE) ? str_fmt(s, "0 %0*d", 2 * (int)r->oid_len, 0)
		                                      : item->staged,
		        item->path);
		buf_char(s, &entries, '\0');
	}
	return entries.len ? git_must(s, &(struct child){ LIST("update-index", "-z", "--index-info"),
	                                                  r->repo->root, .input = &entries })
	                   : 0;
}

/* A branch that has moved on stays where it is, and its old commits get a branch of their own. */
static int put_ref(const struct restoring *r, struct point_ref *ref)
{
	scope *s = r->s;
	const char *root = r->repo->root, *name = ref->name;

	if (ref->restored)
		return 0;
	if (ref->message) {
		TRY(git_must(
		        s, &(struct child){ LIST("stash", "store", "-m", ref->message, ref->commit), root }));
	} else {
		bool taken = git_ask(s, root, LIST("rev-parse", "-q", "--verify", name));

		name = taken ? str_fmt(s, "refs/heads/bw-undo/%.8s", ref->commit) : name;
		TRY(git_must(
		        s, &(struct child){ LIST("update-ref", "-m", "bw undo", name, ref->commit), root }));
	}
	ref->restored = true;
	PUSH(s, r->undo->restored, point_ref_name(s, &(struct point_ref){ name, ref->commit, ref->message }));
	return 0;
}

static int plan(struct restoring *r)
{
	scope *s = r->s;
	const struct point *point = r->undo->point;
	bool any = false;

	if (FIND(item, point->files, item->staged) && str_eq(r->repo->root, point->root))
		r->index = versions_in_index(s, r->repo);
	EACH_OF(item, point->files)
		if (is_asked_for(s, r->undo, point, item) &&
		    (!item->restored || r->undo->id || r->undo->paths.len)) {
			any = true;
			look_at(r, item);
		}
	if (!r->undo->paths.len)
		r->chosen.refs = point->refs;
	else if (!any)
		return fail(s, BW_ENOTFOUND, "%s does not hold %s; `bw undo --list` shows what it holds",
		            point->id, text_some(s, &r->undo->paths));
	if (r->blocked.len)
		return fail(s, BW_EREFUSED,
		            "nothing was changed, because something else than a file is in the way of %s. "
		            "Move that, or name the other paths",
		            text_some(s, &r->blocked));
	if (r->newer.len && !r->undo->force)
		return fail(s, BW_EREFUSED,
		            "nothing was changed, because there is newer work in %s. Name the other paths; "
		            "or the person can replace it with `bw undo --force %s`, which saves it first",
		            text_some(s, &r->newer), point->id);
	return 0;
}

int point_restore(scope *s, const struct repo *home, struct undo *undo)
{
	file *lock;

	if (path_exists(home->state_dir)) {
		TRY(file_open(&lock, s, path_join(s, home->state_dir, "points.flock"), O_RDWR | O_CREAT));
		TRY(file_lock(s, lock, 10 * SECOND));
	}
	TRY(choose_point(s, home, undo));

	const struct point *point = undo->point;
	struct restoring r = { s, home, point_repo(s, home, point), undo,
		               .chosen = { .id = point->id, .root = point->root } };

	r.oid_len = repo_oid_len(s, r.repo);
	r.before = COPY(s, (struct point){ undo->who, .root = point->root,
	                                   str_fmt(s, "bw undo %s", point->id), true });
	TRY(plan(&r));
	TRY(unpack_objects(&r));
	if (r.before->files.len) {
		TRY(point_save(s, home, r.repo, r.before));
		TRY(point_update(s, home, r.before));
		undo->before = r.before;
	}
	TRY(put_files(&r));
	EACH_OF(ref, r.chosen.refs)
		TRY(put_ref(&r, ref));
	TRY(point_update(s, home, point));
	points_prune(s, home);
	return 0;
}
