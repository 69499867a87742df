/* Restore points on disk. */
#include "git/points.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/path.h"
#include "git/scan.h"
#include "git/store.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_POINTS = 200, LARGEST_DESCRIPTION = 64 << 20 };

const char *point_path(scope *s, const struct repo *home, const char *id, const char *name)
{
	return str_fmt(s, "%s/points/%s/%s", home->state_dir, id, name);
}

/* A name is any bytes, and JSON holds only UTF-8. */
static const char *escaped(scope *s, const char *name)
{
	buf text = { 0 };

	for (const char *at = name; *at; at++)
		if (*at == '%' || (*at & 0x80))
			buf_fmt(s, &text, "%%%02x", (unsigned char)*at);
		else
			buf_char(s, &text, *at);
	return buf_text(&text);
}

static const char *unescaped(scope *s, const char *name)
{
	buf text = { 0 };

	for (const char *at = str_or(name, ""); *at; at++) {
		bool coded = *at == '%' && at[1] && at[2];

		buf_char(s, &text, (char)(coded ? strtol((char[]){ at[1], at[2], 0 }, NULL, 16) : *at));
		at += coded ? 2 : 0;
	}
	return buf_text(&text);
}

static struct point *respelled(scope *s, const json_t *description, const struct point *from,
                               const char *(*spell)(scope *, const char *))
{
	struct point *point = model_read(s, &point_layout, description);

	from = from ? from : point;
	point->root = spell(s, from->root);
	for (size_t i = 0; i < point->files.len; i++)
		point->files.at[i]->path = spell(s, from->files.at[i]->path);
	return point;
}

static int describe(scope *s, const char *path, const struct point *point, unsigned flags)
{
	const struct point *copy =
	        respelled(s, model_write(s, &point_layout, point, RECORD_NONE), point, escaped);
	const char *text = js_dump(s, model_write(s, &point_layout, copy, RECORD_NONE));

	return file_replace(s, path, text, strlen(text), flags);
}

struct point *point_load(scope *s, const struct repo *home, const char *id)
{
	buf text;
	const json_t *description =
	        file_read(&text, s, point_path(s, home, id, "point.json"), LARGEST_DESCRIPTION) < 0
	                ? NULL
	                : js_parse(s, text.at, text.len, 0, NULL);
	struct point *point = description ? respelled(s, description, NULL, unescaped) : NULL;

	return point && str_eq(point->id, id) && point->at && point->command &&
	                       !FIND(item, point->files, !item->saved) &&
	                       !FIND(ref, point->refs, !ref->name || !ref->commit)
	               ? point
	               : NULL;
}

static int name_version(const char **version, scope *s, size_t oid_len, const char *path, const file *copy)
{
	unsigned char oid[OID_SHA256];
	struct stat st;

	*version = NO_FILE;
	if (lstat(path, &st) < 0)
		return 0;
	*version = "other";
	if (!S_ISREG(st.st_mode) && !S_ISLNK(st.st_mode))
		return 0;
	TRY(object_copy_path(oid, s, oid_len, path, S_ISLNK(st.st_mode), copy));
	*version =
	        str_fmt(s, "%o %s", S_ISLNK(st.st_mode) ? MODE_LINK : st.st_mode, hash_hex(s, oid, oid_len));
	return 0;
}

const char *version_on_disk(scope *s, size_t oid_len, const char *path)
{
	const char *version;

	name_version(&version, s, oid_len, path, NULL);
	return version;
}

static int copy_files(scope *s, const struct repo *repo, struct point *point, const char *path)
{
	size_t oid_len = repo_oid_len(s, repo);
	file *data;

	TRY(file_open(&data, s, path, O_WRONLY | O_CREAT | O_EXCL));
	EACH_OF(item, point->files) {
		const char *source = path_join(s, point->root, item->path);

		item->offset = lseek(data->fd, 0, SEEK_CUR);

		int code = name_version(&item->saved, s, oid_len, source, data);

		/* One file that is closed to us must not cost the others their copies. */
		if (code < 0 && access(source, R_OK) == 0)
			return code;
		item->size = lseek(data->fd, 0, SEEK_CUR) - item->offset;
	}
	return 0;
}

/* It holds what no other ref reaches, so `git gc` can take nothing from it. */
static int pack_objects(scope *s, const struct repo *repo, const struct point *point, const char *dir)
{
	buf wanted = { 0 };

	EACH_OF(item, point->files)
		if (item->staged && !str_eq(item->staged, NO_FILE))
			buf_fmt(s, &wanted, "%s\n", strchr(item->staged, ' ') + 1);
	EACH_OF(ref, point->refs)
		buf_fmt(s, &wanted, "%s\n", ref->commit);
	if (!wanted.len)
		return 0;
	strs others =
	        strs_split(s,
	                   point->refs.len ? git_ask(s, repo->root,
	                                             LIST("for-each-ref", "--format=%(objectname) %(refname)",
	                                                  "refs/heads", "refs/remotes", "refs/tags"))
	                                   : NULL,
	                   " \n");

	for (size_t i = 0; i + 1 < others.len; i += 2)
		if (!FIND(ref, point->refs, str_eq(ref->name, others.at[i + 1])))
			buf_fmt(s, &wanted, "^%s\n", others.at[i]);

	struct child git = { LIST("-c", "pack.packSizeLimit=0", "pack-objects", "-q", "--revs", "--window=0",
		                  "--compression=1", path_join(s, dir, "objects/pack/pack")),
		             repo->root, store_environment(s, repo, dir).at, &wanted };

	TRY(dir_make(s, path_join(s, dir, "objects/pack"), 0700));
	TRY(git_must(s, &git));
	/* Git's own copy has to do for so much, and lasts for weeks unless it is pruned by hand. */
	if (store_size(s, path_join(s, dir, "objects")) > POINT_MOST_BYTES)
		file_remove(path_join(s, dir, "objects"));
	return 0;
}

int point_save(scope *s, const struct repo *home, const struct repo *repo, struct point *point)
{
	point->id = str_fmt(s, "rp_%.8s", hash_uuid(s));
	point->at = clock_format(s, clock_now());

	const char *place = str_fmt(s, "%s/points/%s", home->state_dir, point->id),
	           *dir = file_scratch_name(s, place);

	TRY(dir_make(s, dir, 0700));
	TRY(copy_files(s, repo, point, path_join(s, dir, "data")));
	TRY(pack_objects(s, repo, point, dir));
	TRY(describe(s, path_join(s, dir, "point.json"), point, 0));
	return rename(dir, place) < 0 ? fail_errno(s, "write", place) : 0;
}

int point_update(scope *s, const struct repo *home, const struct point *point)
{
	const char *mark = point_path(s, home, point->id, "lost");
	bool lost = point_names(s, point, false).len;
	file *data;

	if (!point->files.len && !point->refs.len) {
		file_remove(point_path(s, home, point->id, ""));
		return 0;
	}
	/* It is now the only copy. */
	if (lost) {
		TRY(file_open(&data, s, point_path(s, home, point->id, "data"), O_RDONLY));
		TRY(file_sync(s, data));
		TRY(file_replace(s, mark, "", 0, 0));
	} else {
		file_remove(mark);
	}
	return describe(s, point_path(s, home, point->id, "point.json"), point, lost ? FILE_SYNC : 0);
}

int point_read_file(buf *out, scope *s, const struct repo *home, const struct point *point,
                    const struct point_file *item)
{
	file *data;

	*out = (buf){ 0 };
	TRY(file_open(&data, s, point_path(s, home, point->id, "data"), O_RDONLY));

	int code = item->size > LARGEST_KEPT ? BW_ELIMIT
	                                     : file_read_at(out, s, data, item->offset, (size_t)item->size);

	scope_release(s, data);
	return code;
}

static int newest_first(const void *a, const void *b)
{
	return strcmp((*(struct point *const *)b)->at, (*(struct point *const *)a)->at);
}

point_list points_list(scope *s, const struct repo *home)
{
	strs ids = dir_list(s, path_join(s, home->state_dir, "points"));
	point_list points = { 0 };

	EACH(id, ids) {
		struct point *point = point_load(s, home, *id);

		if (point && (str_eq(point->who.worktree, home->worktree_name) ||
		              !repo_sibling(s, home, point->who.worktree)))
			PUSH(s, points, point);
	}
	if (points.len)
		qsort((void *)points.at, points.len, sizeof(*points.at), newest_first);
	return points;
}

void points_prune(scope *s, const struct repo *home)
{
	store_prune(s, &(struct shelf){ "points", POINTS_KEPT_BYTES, MOST_POINTS, "lost" }, home);
}
