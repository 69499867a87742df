#include "model/point.h"

#include "base/hash.h"

enum { MOST_RECORDED = 20 };

static const struct layout file_layout =
        LAYOUT(point_file, FIELD(point_file, path, "path"), FIELD(point_file, saved, "saved"),
               FIELD(point_file, after, "after"), FIELD(point_file, offset, "offset"),
               FIELD(point_file, size, "size"), FIELD(point_file, staged, "staged"),
               FIELD(point_file, staged_after, "stagedAfter"), FIELD(point_file, persons, "persons"),
               FIELD(point_file, overwritten, "overwritten"), FIELD(point_file, lost, "lost"),
               FIELD(point_file, restored, "restored"));

static const struct layout ref_layout =
        LAYOUT(point_ref, FIELD(point_ref, name, "name"), FIELD(point_ref, commit, "commit"),
               FIELD(point_ref, message, "message"), FIELD(point_ref, lost, "lost"),
               FIELD(point_ref, restored, "restored"));

const struct layout point_layout =
        LAYOUT(point, FIELD_AS(PART, point, who, "", .of = &actor_layout), FIELD(point, id, "id"),
               FIELD(point, at, "at"), FIELD(point, root, "root"), FIELD(point, command, "command"),
               FIELD(point, ended, "ended"), FIELD_AS(LIST, point, files, "files", .of = &file_layout),
               FIELD_AS(LIST, point, refs, "refs", .of = &ref_layout));

const struct layout loss_layout =
        LAYOUT(loss, FIELD_AS(PART, loss, who, "", .of = &actor_layout), FIELD(loss, point, "point"),
               FIELD(loss, command, "command"), FIELD(loss, paths, "paths"), FIELD(loss, count, "count"));

struct point_file *point_add_file(scope *s, struct point *point, const char *path)
{
	point->places = point->places ? point->places : js_object(s, "");
	js_put(s, point->places, hash_name(s, LIST(path)), js_integer(s, (int64_t)point->files.len));
	PUSH(s, point->files, COPY(s, (struct point_file){ path }));
	return LAST(point->files);
}

struct point_file *point_added_file(scope *s, const struct point *point, const char *path)
{
	const json_t *place = js_get(point->places, hash_name(s, LIST(path)));

	return place ? point->files.at[json_integer_value(place)] : NULL;
}

const char *point_ref_name(scope *s, const struct point_ref *ref)
{
	const char *branch = str_after(ref->name, "refs/heads/");

	return branch ? str_fmt(s, "branch %s", branch)
	              : str_fmt(s, "%s %.8s", ref->message ? "stash" : "commit", ref->commit);
}

strs point_names(scope *s, const struct point *point, bool all)
{
	strs names = { 0 };

	EACH_OF(item, point->files)
		if (all || (item->lost && !item->restored))
			PUSH(s, names, item->path);
	EACH_OF(ref, point->refs)
		if (all || (ref->lost && !ref->restored))
			PUSH(s, names, point_ref_name(s, ref));
	return names;
}

struct loss point_record(const struct point *point, struct actor who, strs names)
{
	struct loss loss = { who, point->id, point->command, names, (int64_t)names.len };

	loss.paths.len = names.len > MOST_RECORDED ? MOST_RECORDED : names.len;
	return loss;
}
