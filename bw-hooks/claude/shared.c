/*
 * Claude Code without this machine's plugin. Someone who has the plugin too gets each hook twice, which the
 * gate answers alike, since every call has an id.
 */
#include "shared.h"

#include "base/path.h"
#include "install/settings.h"

#define SETTINGS "settings.json"

struct plan {
	const char *path, *old, *problem;
	json_t *settings, *with, *without; /* NULL if the file cannot be read. */
};

static int our_hooks(json_t **out, scope *s, const struct host *host)
{
	const char *path, *event;
	json_t *groups;

	TRY(installed_data(&path, s, path_join(s, host->name, "plugin/hooks/hooks.json")));
	json_t *plugin = settings_load(s, path);

	if (!plugin)
		return fail(s, BW_EIO, "cannot read %s. Install bw again.", path);
	json_object_foreach(js_get(plugin, "hooks"), event, groups) {
		json_t *hook = json_array_get(js_get(json_array_get(groups, 0), "hooks"), 0);

		json_object_del(hook, "args");
		js_set(s, hook, "command:s", hook_line(s, host, NULL, event));
	}
	*out = shared_settings(s, host, plugin);
	return 0;
}

static int plan_make(struct plan *plan, scope *s, const struct install_target *t)
{
	json_t *ours;

	*plan = (struct plan){ target_path(s, target_at(s, t, false), SETTINGS) };
	TRY(our_hooks(&ours, s, t->host));
	TRY(read_text(&plan->old, s, plan->path));
	plan->settings = settings_parse(&plan->problem, s, plan->old);
	if (plan->settings) {
		plan->with = settings_merge(s, plan->settings, t->host, ours);
		plan->without = settings_merge(s, plan->settings, t->host, NULL);
	}
	return 0;
}

static int change_to(scope *s, const struct install_target *t, const struct plan *plan, const json_t *wanted)
{
	if (json_equal(wanted, plan->settings))
		return 0;
	if (plan->problem)
		return fail(s, BW_EINVAL, "%s was left alone: %s. Mend that and try again.", plan->path,
		            plan->problem);
	return settings_are_empty(wanted) ? target_remove(s, t, SETTINGS)
	                                  : write_text(s, plan->path, settings_text(s, wanted, plan->old));
}

static int install(scope *s, const struct install_target *t)
{
	struct plan plan;

	TRY(plan_make(&plan, s, t));
	TRY(change_to(s, t, &plan, plan.with));
	target_tell(s, t, TELL_DONE, "Claude Code: the gate is registered in %s.", plan.path);
	t->tell(TELL_DETAIL,
	        "Commit that file. Without bw on PATH, a colleague's agent is refused every command.");
	return shared_note(s, t);
}

static bool exists(scope *s, const struct install_target *t)
{
	const char *text;

	return t->root && read_text(&text, s, target_path(s, target_at(s, t, false), SETTINGS)) == 0 &&
	       names_our_hook(s, t->host, text);
}

static int uninstall(scope *s, const struct install_target *t)
{
	struct plan plan;

	if (!exists(s, t)) {
		t->tell(TELL_UNCHANGED, "Claude Code: the gate is not in the shared settings.");
		return 0;
	}
	TRY(plan_make(&plan, s, t));
	TRY(change_to(s, t, &plan, plan.without));
	target_tell(s, t, TELL_DONE, "Claude Code: the gate is removed from %s.", plan.path);
	return 0;
}

static bool examine(scope *s, const struct install_target *t, findings *out, strs *lines)
{
	const struct host *host = t->host;
	struct plan plan;

	if (!exists(s, t))
		return false;
	if (plan_make(&plan, s, t) || !json_equal(plan.with, plan.settings)) {
		found(s, out, FAILURE, host->name, "Run `bw install claude-code --shared`.",
		      "%s was changed, or another version of bw wrote it.", plan.path);
	} else {
		found(s, out, FINE, host->name, NULL, "Registered in %s.", plan.path);
		PUSH(s, *lines, hook_line(s, host, NULL, host->before_tool));
	}
	return true;
}

const struct registration claude_shared = { install, uninstall, exists, examine };

bool claude_plugin_has_programs(scope *s, const struct host *host, const char *plugin)
{
	const json_t *installed = settings_load(s, user_path(s, host, "plugins/installed_plugins.json"));

	EACH_JSON(copy, js_get(js_get(installed, "plugins"), plugin)) {
		const char *folder = js_str(copy, "installPath");

		if (folder && path_exists(str_fmt(s, "%s/libexec/bw/%s", folder, host->hook)))
			return true;
	}
	return false;
}
