/*
 * Our values among the person's JSON settings. The file itself lists them, with what each displaced, so one
 * rename changes both the settings and the knowledge of how to undo them.
 */
#include "install/sync.h"

#include <sys/stat.h>

#define RECORD "setByBw"

/* Set the dotted key, or with NULL remove it and the objects that this empties. False if a value is in the
 * way. */
static bool assign(json_t *object, const char *key, json_t *value) // NOLINT(misc-no-recursion)
{
	size_t len = strcspn(key, ".");

	if (!key[len])
		return value ? !json_object_set(object, key, value) : !json_object_del(object, key);
	if (!json_object_getn(object, key, len))
		json_object_setn_new(object, key, len, json_object());

	json_t *inner = json_object_getn(object, key, len);

	if (!json_is_object(inner) || !assign(inner, key + len + 1, value))
		return false;
	if (!json_object_size(inner))
		json_object_deln(object, key, len);
	return true;
}

/* Returns the key that cannot be set, or NULL. A value that the person has changed since is theirs. */
static const char *replace_ours(scope *s, json_t *settings, json_t *wanted)
{
	json_t *before = js_hold(s, js_get(settings, RECORD)), *record = js_object(s, ""), *value;
	const char *key;

	json_object_foreach(before, key, value)
		if (json_equal(js_at(settings, key), js_get(value, "to")))
			assign(settings, key, js_get(value, "from"));
	json_object_foreach(wanted, key, value) {
		js_put(s, record, key, js_object(s, "from:O to:o", js_at(settings, key), value));
		if (!assign(settings, key, value))
			return key;
	}
	assign(settings, RECORD, json_object_size(record) ? record : NULL);
	return NULL;
}

int sync_json(scope *s, const struct sync *job, const char *name, json_t *wanted)
{
	const char *path = target_path(s, job->target, name), *old, *why;
	bool any = json_object_size(wanted);
	struct stat info;

	if (sync_read(&old, s, path) && any)
		return sync_refuse(s, job, name, s->message);
	if (!any && !strstr(old, "\"" RECORD "\""))
		return 0;
	json_t *before = settings_parse(&why, s, old), *after = before ? js_deep_copy(s, before) : NULL;
	const char *blocked = after ? replace_ours(s, after, wanted) : NULL;

	if (blocked)
		return sync_refuse(s, job, name, str_fmt(s, "it has no object to hold %s", blocked));
	if (why && !json_equal(before, after))
		return sync_refuse(s, job, name, why);
	if (any)
		TRY(target_exclude(s, job->target, name));
	if (json_equal(before, after))
		return 0;
	bool goes = settings_are_empty(after) && !lstat(path, &info) && !S_ISLNK(info.st_mode);

	TRY(sync_write(s, job, name, goes ? "" : settings_text(s, after, old)));
	if (goes)
		target_include(s, job->target, name);
	return 0;
}
