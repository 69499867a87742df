/* Findings, and the settings with which several hosts switch their hooks off. */
#include "install/settings.h"

#include <stdlib.h>

void found(scope *s, findings *out, enum level level, const char *name, const char *fix, const char *format,
           ...)
{
	buf detail = { 0 };
	va_list args;

	va_start(args, format);
	buf_vfmt(s, &detail, format, args);
	va_end(args);
	PUSH(s, *out, (struct finding){ level, name, fix, buf_text(&detail) });
}

bool version_before(const char *version, const char *other)
{
	while (version && other) {
		char *rest, *other_rest;
		long part = strtol(version, &rest, 10), other_part = strtol(other, &other_rest, 10);

		if (part != other_part || *rest != '.' || *other_rest != '.')
			return part < other_part;
		version = rest + 1;
		other = other_rest + 1;
	}
	return false;
}

json_t *setting_in_force(const char **where, scope *s, const struct install_target *t, const char *files,
                         const char *key)
{
	strs paths = strs_split(s, t->repo ? files : "", " ");

	EACH(name, paths)
		*name = target_path(s, target_at(s, t, false), *name);
	PUSH(s, paths, user_path(s, t->host, "settings.json"));
	EACH(path, paths) {
		json_t *value = js_at(settings_load(s, *path), key);

		if (where)
			*where = *path;
		if (value)
			return value;
	}
	return NULL;
}

void check_switch(scope *s, const struct install_target *t, findings *out, const char *files, const char *key,
                  bool off)
{
	const char *where = NULL;

	if (setting_in_force(&where, s, t, files, key) == json_boolean(off))
		found(s, out, FAILURE, t->host->name, "Remove that setting.",
		      "%s sets %s to %s, so the gate does not run.", where, key, off ? "true" : "false");
}

/* The rule with the longest path decides. */
static bool is_trusted(json_t *rules, const char *root)
{
	const char *path;
	size_t longest = 0;
	bool trust = false;
	json_t *rule;

	json_object_foreach(rules, path, rule) {
		const char *kind = json_string_value(rule), *slash = strrchr(path, '/');
		size_t len = slash && str_eq(kind, "TRUST_PARENT") ? (size_t)(slash - path) : strlen(path);

		if (strlen(path) > longest && !strncmp(root, path, len) && (!root[len] || root[len] == '/')) {
			longest = strlen(path);
			trust = str_starts(kind, "TRUST_");
		}
	}
	return trust;
}

void check_folder_trust(scope *s, const struct install_target *t, findings *out, bool by_default)
{
	const json_t *enabled = setting_in_force(NULL, s, t, "", "security.folderTrust.enabled");

	if (t->repo && (enabled ? json_is_true(enabled) : by_default) &&
	    !is_trusted(settings_load(s, user_path(s, t->host, "trustedFolders.json")), t->root))
		found(s, out, WARNING, t->host->name,
		      str_fmt(s, "Start `%s` here and trust the folder.", t->host->program),
		      "%s does not trust this folder yet, and runs none of its hooks until then.",
		      t->host->title);
}
