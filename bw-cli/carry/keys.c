/*
 * Our values among the person's JSON settings. The file itself lists them, with what each displaced, so one
 * rename changes both the settings and the knowledge of how to undo them.
 */
#include "carry/job.h"

#include "hosts/settings.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define RECORD "setByBw"

/* Set the dotted @key, or with NULL remove it and the objects that this empties. False if a value is in the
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
static const char *replace_ours(json_t *settings, json_t *wanted)
{
	json_auto_t *before = json_incref(member(settings, RECORD)), *record = must(json_object());
	const char *key;
	json_t *value;

	json_object_foreach(before, key, value)
		if (json_equal(member(settings, key), member(value, "to")))
			assign(settings, key, member(value, "from"));
	json_object_foreach(wanted, key, value) {
		json_object_set_new(record, key,
		                    json_pack("{s:O*, s:O}", "from", member(settings, key), "to", value));
		if (!assign(settings, key, value))
			return key;
	}
	assign(settings, RECORD, json_object_size(record) ? record : NULL);
	return NULL;
}

int keys_carry(const struct job *job, const char *name, json_t *wanted)
{
	AUTO(free_text)
	char *old = job_read(job, name), *why = old ? NULL : text_format("%s", strerror(errno));
	bool any = json_object_size(wanted);

	if (!any && !(old && strstr(old, "\"" RECORD "\"")))
		return EXIT_OK;

	json_auto_t *before = old ? settings_parse(&why, old) : NULL, *after = json_deep_copy(before);
	const char *blocked = after ? replace_ours(after, wanted) : NULL;

	if (blocked) {
		AUTO(free_text) char *problem = text_format("it has no object to hold %s", blocked);

		return job_refuse(job, name, problem);
	}
	if (why && !json_equal(before, after))
		return job_refuse(job, name, why);
	if (any && site_hide(job->host, job->site, name, true))
		return EXIT_NO;
	if (json_equal(before, after))
		return EXIT_OK;

	AUTO(free_text) char *text = settings_text(after, old), *path = site_path(job->host, job->site, name);
	struct stat info;
	bool goes = settings_are_empty(after) && !lstat(path, &info) && !S_ISLNK(info.st_mode);

	if (job_write(job, name, goes ? "" : text))
		return EXIT_NO;
	return goes ? site_hide(job->host, job->site, name, false) : EXIT_OK;
}
