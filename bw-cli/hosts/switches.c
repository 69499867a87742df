/* Settings that keep a host from running its hooks. */
#include "doctor/findings.h"
#include "document.h"
#include "hosts/settings.h"
#include "output.h"

#include <string.h>

static json_t *setting_at(char **where, const struct host *host, const struct site *site, const char *file,
                          const char *key)
{
	AUTO(free_text) char *path = site_path(host, site, file);
	json_auto_t *settings = settings_load(path);

	if (where && member(settings, key))
		*where = text_format("%s", path);
	return json_incref(member(settings, key));
}

json_t *setting_in_force(char **where, const struct host *host, const struct site *site,
                         const char *const *files, const char *key)
{
	json_t *value = NULL;

	for (; site->repo && *files && !value; files++)
		value = setting_at(where, host, &(struct site){ .repo = site->repo }, *files, key);
	return value ? value : setting_at(where, host, &(struct site){ .user = true }, "settings.json", key);
}

void check_switch(const struct host *host, const struct site *site, json_t *findings,
                  const char *const *files, const char *key, bool off)
{
	AUTO(free_text) char *where = NULL;
	json_auto_t *value = setting_in_force(&where, host, site, files, key);

	if (value == json_boolean(off))
		found(findings, FAILURE, host->name, "Remove that setting.",
		      "%s sets %s to %s, so the gate does not run.", where, key, off ? "true" : "false");
}

/* The rule with the longest path decides. */
static bool trusted(json_t *rules, const char *root)
{
	const char *path;
	size_t longest = 0;
	bool trust = false;
	json_t *rule;

	json_object_foreach(rules, path, rule) {
		const char *kind = json_is_string(rule) ? json_string_value(rule) : "",
		           *slash = strrchr(path, '/');
		size_t len = slash && !strcmp(kind, "TRUST_PARENT") ? (size_t)(slash - path) : strlen(path);

		if (strlen(path) > longest && !strncmp(root, path, len) && (!root[len] || root[len] == '/')) {
			longest = strlen(path);
			trust = !strncmp(kind, "TRUST_", strlen("TRUST_"));
		}
	}
	return trust;
}

void check_folder_trust(const struct host *host, const struct site *site, json_t *findings, bool by_default)
{
	json_auto_t *enabled =
	        setting_in_force(NULL, host, site, (const char *[]){ NULL }, "security.folderTrust.enabled");
	AUTO(free_text) char *path = site_path(host, &(struct site){ .user = true }, "trustedFolders.json");
	json_auto_t *rules = settings_load(path);
	AUTO(free_text) char *fix = text_format("Start `%s` here and trust the folder.", host->program);

	if (site->repo && (enabled ? json_is_true(enabled) : by_default) &&
	    !trusted(rules, bw_repo_root(site->repo)))
		found(findings, WARNING, host->name, fix,
		      "%s does not trust this folder yet, and runs none of its hooks until then.",
		      host->title);
}
