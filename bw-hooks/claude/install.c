/* Claude Code: a plugin from our local marketplace, enabled through the client's own commands. */
#include "base/child.h"
#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/text.h"
#include "install/sync.h"
#include "shared.h"

#include <inttypes.h>

#define MARKETPLACE "libbw"
#define PLUGIN "bw@libbw"
/* The agents as profiles route them. Its folder has the same name, among the user's settings. */
#define PROFILE_MARKETPLACE "libbw-profiles"
#define MARKETPLACES "plugins/known_marketplaces.json"
#define LOCAL "settings.local.json"
#define PROJECT_FILES LOCAL " settings.json" /* Each overrides those after it. */
#define CLAUDE_PLUGIN(...) LIST("claude", "plugin", __VA_ARGS__)

enum { CLIENT_TIMEOUT_MS = 120000 };

/*
 * The client keeps local settings in the main worktree, and uninstalls only from the directory where it
 * installed. So every command runs there. @p out is optional.
 */
static int run_client(buf *out, scope *s, const struct install_target *t, const char *const *argv)
{
	struct child client = { argv, t->root, .timeout_ms = CLIENT_TIMEOUT_MS };

	TRY(child_run(s, &client));
	if (client.status)
		return fail(s, BW_EPROGRAM, "`%s` exited %d:\n%s%s", text_quote_all(s, argv), client.status,
		            buf_text(&client.out), buf_text(&client.err));
	if (out)
		*out = client.out;
	return 0;
}

static const char *settings_name(const struct install_target *t)
{
	return t->user ? "settings.json" : LOCAL;
}

static json_t *known_marketplace(scope *s, const struct host *host, const char *name)
{
	return js_get(settings_load(s, user_path(s, host, MARKETPLACES)), name);
}

static int install(scope *s, const struct install_target *t)
{
	const char *marketplace, *local = path_join(s, t->host->folder, LOCAL);

	if (t->shared)
		return claude_shared.install(s, t);
	TRY(installed_data(&marketplace, s, t->host->name));
	if (t->tracked)
		return fail(s, BW_EINVAL,
		            "Claude Code's plugin lives on this machine, so it cannot be shared. Leave out "
		            "--tracked, or give --shared.");
	if (target_tracks(s, t, LOCAL))
		return fail(s, BW_EINVAL,
		            "git tracks %s, and the plugin is enabled there for you alone.\n"
		            "Run `git rm --cached %s`, then install again.",
		            local, local);
	if (!claude_plugin_has_programs(s, t->host, PLUGIN))
		TRY(run_client(NULL, s, t, CLAUDE_PLUGIN("marketplace", "add", marketplace)));
	TRY(run_client(NULL, s, t, CLAUDE_PLUGIN("install", PLUGIN, "--scope", t->user ? "user" : "local")));
	target_tell(s, t, TELL_DONE, "Claude Code: the gate is enabled in %s.",
	            target_path(s, t, settings_name(t)));
	t->tell(TELL_DETAIL, "It applies from the next session, once the folder is trusted.");
	return target_exclude(s, t, LOCAL);
}

static bool exists(scope *s, const struct install_target *t)
{
	return js_at(settings_load(s, target_path(s, t, settings_name(t))), "enabledPlugins." PLUGIN);
}

/* Removing the marketplace would switch the gate off in every repository, so only the last one does it. */
static int remove_unused_marketplace(scope *s, const struct install_target *t)
{
	buf listed = { 0 };

	TRY(run_client(&listed, s, t, CLAUDE_PLUGIN("list", "--json")));
	const json_t *plugins = js_parse(s, buf_text(&listed), listed.len, 0, NULL);

	if (!json_is_array(plugins))
		return 0;
	EACH_JSON(plugin, plugins)
		if (js_says(plugin, "id", PLUGIN))
			return 0;
	if (known_marketplace(s, t->host, PROFILE_MARKETPLACE))
		TRY(run_client(NULL, s, t, CLAUDE_PLUGIN("marketplace", "remove", PROFILE_MARKETPLACE)));
	return run_client(NULL, s, t, CLAUDE_PLUGIN("marketplace", "remove", MARKETPLACE));
}

static int uninstall(scope *s, const struct install_target *t)
{
	if (t->shared)
		return claude_shared.uninstall(s, t);
	if (!t->user && claude_shared.exists(s, t))
		t->tell(TELL_PROBLEM,
		        "the committed settings keep the gate. `bw uninstall --shared` removes it there.");
	if (!exists(s, t)) {
		t->tell(TELL_UNCHANGED, "Claude Code: the gate is not enabled here.");
		return 0;
	}
	if (run_client(NULL, s, t,
	               CLAUDE_PLUGIN("uninstall", PLUGIN, "--scope", t->user ? "user" : "local"))) {
		t->tell(TELL_PROBLEM, s->message);
		return fail(s, BW_EPROGRAM, "to do it by hand, remove \"" PLUGIN "\" from %s.",
		            target_path(s, t, settings_name(t)));
	}
	t->tell(TELL_DONE, "Claude Code: the gate is removed. The policy and the ledger are kept.");
	return remove_unused_marketplace(s, t);
}

static bool examine(scope *s, const struct install_target *t, findings *out, strs *lines)
{
	const struct host *host = t->host;
	const char *where = NULL, *hook, *ours;
	const json_t *enabled = setting_in_force(&where, s, t, PROJECT_FILES, "enabledPlugins." PLUGIN);
	bool shared = claude_shared.examine(s, t, out, lines);

	if (!enabled)
		return shared;
	if (installed_hook(&hook, s, host->hook) || installed_data(&ours, s, host->name)) {
		found(s, out, FAILURE, host->name, "Install bw again.", "bw's own files for %s are missing.",
		      host->title);
	} else if (!json_is_true(enabled)) {
		found(s, out, FAILURE, host->name, "Run `claude plugin enable " PLUGIN "`.",
		      "%s switches the plugin off.", where);
	} else if (!js_says(js_get(known_marketplace(s, host, MARKETPLACE), "source"), "path", ours) &&
	           !claude_plugin_has_programs(s, host, PLUGIN)) {
		found(s, out, FAILURE, host->name, "Run `bw install claude-code`.",
		      "The plugin is enabled, but %s does not lead to this copy of bw.",
		      user_path(s, host, MARKETPLACES));
	} else {
		found(s, out, FINE, host->name, NULL, "Enabled in %s.", where);
		PUSH(s, *lines, hook_line(s, host, hook, host->before_tool));
	}
	return true;
}

/* An administrator's settings, in the order in which they override each other. */
static strs managed_files(scope *s)
{
	const char *folder = PLATFORM_SYSTEM_SETTINGS("ClaudeCode", "claude-code");
	const char *parts = path_join(s, folder, "managed-settings.d");
	strs names = dir_list(s, parts), paths = { 0 };

	PUSH(s, paths, path_join(s, folder, "managed-settings.json"));
	EACH(name, names)
		if (str_ends(*name, ".json"))
			PUSH(s, paths, path_join(s, parts, *name));
	return paths;
}

/* The file that turns @p key on, or NULL. */
static const char *managed_switch(scope *s, const char *key)
{
	strs paths = managed_files(s);
	const char *where = NULL;

	EACH(path, paths) {
		const json_t *value = js_at(settings_load(s, *path), key);

		where = json_is_true(value) ? *path : value ? NULL : where;
	}
	return where;
}

static void check_managed(scope *s, const struct install_target *t, findings *out, const char *key,
                          const char *fix)
{
	const char *where = managed_switch(s, key);

	if (where)
		found(s, out, FAILURE, t->host->name, fix, "%s sets %s, so the gate does not run.", where,
		      key);
}

static void obstacles(scope *s, const struct install_target *t, findings *out)
{
	check_managed(s, t, out, "disableAllHooks", "Ask your administrator to remove that setting.");
	if (!managed_switch(s, "enabledPlugins." PLUGIN))
		check_managed(s, t, out, "allowManagedHooksOnly",
		              "Ask your administrator to add " PLUGIN " to enabledPlugins there.");
	check_switch(s, t, out, PROJECT_FILES, "disableAllHooks", true);
}

/*
 * Claude Code takes an agent's model only from the agent's own file. So each set of roles becomes a small
 * plugin, named after its digest, in a marketplace of the user's. A repository's settings enable that plugin
 * in place of the plain agents and name the orchestrator's model, which makes the whole switch one rename.
 */

static const char *routing_lines(scope *s, const struct sync *job, const struct definition *agent)
{
	return str_fmt(
	        s, "%s%s", quoted_line(s, "model: ", sync_model(job, agent->role)),
	        quoted_line(s, "effort: ", sync_effort(s, job, agent->role, "low medium high xhigh max")));
}

/* NULL if no agent differs from the plain one. The digest is FNV-1a. */
static const char *plugin_name(scope *s, const struct sync *job)
{
	uint64_t digest = 0xcbf29ce484222325;
	bool routed = false;

	EACH(agent, job->agents) {
		const char *lines = routing_lines(s, job, agent);

		routed |= *lines != '\0';
		for (const char *at = str_fmt(s, "%s\n%s", agent->name, lines); *at; at++)
			digest = (digest ^ (unsigned char)*at) * 0x100000001b3;
	}
	return routed ? str_fmt(s, "bw-agents-%016" PRIx64, digest) : NULL;
}

static int provide(scope *s, const char *path, const char *text)
{
	const char *old;

	return sync_read(&old, s, path) == 0 && str_eq(old, text) ? 0 : write_text(s, path, text);
}

static int provide_plugin(scope *s, const struct sync *job, const char *folder)
{
	EACH(agent, job->agents)
		TRY(provide(s, str_fmt(s, "%s/agents/%s.md", folder, agent->name),
		            str_fmt(s, "---\nname: %s\n%stools: %s\n%s---\n%s", agent->name,
		                    quoted_line(s, "description: ", agent->description), agent->tools,
		                    routing_lines(s, job, agent), agent->prompt)));
	/* The agents' names start with the name in here, whatever the marketplace calls the plugin. */
	return provide(s, path_join(s, folder, ".claude-plugin/plugin.json"),
	               "{ \"name\": \"bw\", \"description\": \"bw's agents, with a profile's models\" }\n");
}

static int list_plugin(scope *s, const char *marketplace, const char *plugin)
{
	const char *path = path_join(s, marketplace, ".claude-plugin/marketplace.json");
	json_t *listing =
	        js_object(s, "name:s owner:o plugins:O", PROFILE_MARKETPLACE, js_object(s, "name:s", "libbw"),
	                  js_get(settings_load(s, path), "plugins"));
	json_t *plugins = js_array_at(s, listing, "plugins");

	EACH_JSON(entry, plugins)
		if (js_says(entry, "name", plugin))
			return 0;
	js_add(s, plugins, js_object(s, "name:s source:s", plugin, str_fmt(s, "./%s", plugin)));
	return provide(s, path, settings_text(s, listing, ""));
}

static int sync_settings(scope *s, const struct sync *job)
{
	const struct install_target *t = job->target;
	const char *plugin = plugin_name(s, job), *marketplace = user_path(s, t->host, PROFILE_MARKETPLACE);
	json_t *wanted = js_object(s, "model:S effortLevel:S", sync_model(job, ORCHESTRATOR),
	                           sync_effort(s, job, ORCHESTRATOR, "low medium high xhigh"));

	if (plugin || job->registered)
		js_put(s, wanted, "enabledPlugins.bw-agents@" MARKETPLACE, json_boolean(!plugin));
	if (plugin) {
		TRY(provide_plugin(s, job, path_join(s, marketplace, plugin)));
		TRY(list_plugin(s, marketplace, plugin));
		if (!known_marketplace(s, t->host, PROFILE_MARKETPLACE))
			TRY(run_client(NULL, s, t, CLAUDE_PLUGIN("marketplace", "add", marketplace)));
		js_put(s, wanted, str_fmt(s, "enabledPlugins.%s@" PROFILE_MARKETPLACE, plugin), json_true());
	}
	return sync_json(s, job, settings_name(t), wanted);
}

static const struct registration by_plugin = { install, uninstall, exists, examine };

const struct installer claude_installer = { &by_plugin, sync_settings, obstacles,
	                                    .watching = always_watched };
