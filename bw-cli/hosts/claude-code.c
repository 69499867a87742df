/* Claude Code: a plugin from our local marketplace, enabled through the client's own commands. */
#include "hosts/claude-code.h"
#include "carry/job.h"
#include "doctor/findings.h"
#include "document.h"
#include "foreground.h"
#include "hosts/settings.h"
#include "output.h"
#include "prefix.h"

#include <stdlib.h>
#include <string.h>

#define PLUGIN "bw@libbw"
#define MARKETPLACES "plugins/known_marketplaces.json"
#define SETTINGS ".claude/settings.local.json"
#define CLAUDE(...) ((const char *const[]){ "claude", __VA_ARGS__, NULL })

enum { CLIENT_TIMEOUT_MS = 120000 };

/*
 * The client keeps local settings in the main worktree, and uninstalls only from the directory where it
 * installed. So every command runs there.
 */
static char *client_dir(const struct host *host, const struct site *site)
{
	return site->repo ? site_root(host, site->repo) : text_format(".");
}

/* Run the client. Returns its output to release with free(), or reports its failure and returns NULL. */
static char *ask_client(const char *root, const char *const *argv)
{
	AUTO(foreground_release)
	struct foreground client = { .argv = argv, .dir = root, .input = "", .capture = true };

	client.timeout_ms = CLIENT_TIMEOUT_MS;
	int code = foreground_run(&client);

	if (code == 0)
		return text_format("%s", client.out);

	AUTO(free_bw_text) char *line = must(bw_text_quote(argv));

	if (client.start_error)
		note("cannot run `%s`: %s", line, strerror(client.start_error));
	else if (client.timed_out)
		note("`%s` did not finish in %d seconds.", line, CLIENT_TIMEOUT_MS / 1000);
	else
		note("`%s` exited %d:\n%s%s", line, code, client.out, client.err);
	return NULL;
}

static bool tell_client(const char *root, const char *const *argv)
{
	AUTO(free_text) char *output = ask_client(root, argv);

	return output;
}

static char *settings_path(const struct host *host, const struct site *site)
{
	return site_path(host, site, site->user ? "settings.json" : "settings.local.json");
}

static int install(const struct host *host, const struct site *site)
{
	AUTO(free_text) char *root = client_dir(host, site), *settings = settings_path(host, site);
	AUTO(free_text) char *marketplace = share_path(host->name);

	if (!marketplace)
		return EXIT_NO;
	if (site->tracked)
		return complain(EXIT_NO,
		                "Claude Code's plugin lives on this machine, so it cannot be shared. "
		                "Leave out --tracked.");
	if (!site->user && is_tracked(root, SETTINGS))
		return complain(EXIT_NO,
		                "git tracks " SETTINGS ", and the plugin is enabled there for you alone.\n"
		                "Run `git rm --cached " SETTINGS "`, then install again.");
	if (!tell_client(root, CLAUDE("plugin", "marketplace", "add", marketplace)) ||
	    !tell_client(root, CLAUDE("plugin", "install", PLUGIN, "--scope", site->user ? "user" : "local")))
		return EXIT_NO;

	put_mark(GOOD);
	say(PLAIN, "Claude Code: the gate is enabled in %s.", settings);
	say(PLAIN, "  It applies from the next session, once the folder is trusted.");
	return site->user ? EXIT_OK : keep_untracked(site->repo, root, SETTINGS);
}

static bool registered(const struct host *host, const struct site *site)
{
	AUTO(free_text) char *path = settings_path(host, site);
	json_auto_t *settings = settings_load(path);

	return member(settings, "enabledPlugins." PLUGIN);
}

static bool knows_profiles(const struct host *host)
{
	AUTO(free_text) char *path = site_path(host, &(struct site){ .user = true }, MARKETPLACES);
	json_auto_t *known = settings_load(path);

	return member(known, PROFILE_MARKETPLACE);
}

bool claude_add_profiles(const struct host *host, const char *folder)
{
	return knows_profiles(host) || tell_client(".", CLAUDE("plugin", "marketplace", "add", folder));
}

/* Removing the marketplace would switch the gate off in every repository, so only the last one does it. */
static bool remove_unused_marketplace(const struct host *host, const char *root)
{
	AUTO(free_text) char *listed = ask_client(root, CLAUDE("plugin", "list", "--json"));
	json_auto_t *plugins = listed ? json_loads(listed, 0, NULL) : NULL;

	if (!json_is_array(plugins))
		return listed;
	EACH_JSON(plugin, plugins)
		if (text_is(plugin, "id", PLUGIN))
			return true;
	if (knows_profiles(host) &&
	    !tell_client(root, CLAUDE("plugin", "marketplace", "remove", PROFILE_MARKETPLACE)))
		return false;
	return tell_client(root, CLAUDE("plugin", "marketplace", "remove", MARKETPLACE));
}

static int uninstall(const struct host *host, const struct site *site)
{
	AUTO(free_text) char *root = client_dir(host, site), *path = settings_path(host, site);

	if (!registered(host, site)) {
		put_mark(PLAIN);
		say(PLAIN, "Claude Code: the gate is not enabled here.");
		return EXIT_OK;
	}
	if (!tell_client(root,
	                 CLAUDE("plugin", "uninstall", PLUGIN, "--scope", site->user ? "user" : "local")))
		return complain(EXIT_NO, "to do it by hand, remove \"" PLUGIN "\" from %s.", path);
	put_mark(GOOD);
	say(PLAIN, "Claude Code: the gate is removed. The policy and the ledger are kept.");
	return remove_unused_marketplace(host, root) ? EXIT_OK : EXIT_NO;
}

/* Each overrides those after it. */
static const char *const project_files[] = { "settings.local.json", "settings.json", NULL };

static bool examine(const struct host *host, bw_repo *repo, json_t *findings, json_t *lines)
{
	const struct site site = { .repo = repo };
	AUTO(free_text) char *where = NULL;
	json_auto_t *enabled = setting_in_force(&where, host, &site, project_files, "enabledPlugins." PLUGIN);

	if (!enabled)
		return false;

	AUTO(free_text) char *known = site_path(host, &(struct site){ .user = true }, MARKETPLACES);
	AUTO(free_text) char *hook = libexec_path(host->hook), *ours = share_path(host->name);
	json_auto_t *marketplaces = settings_load(known);

	if (!hook || !ours) {
		found(findings, FAILURE, host->name, "Install bw again.",
		      "bw's own files for %s are missing.", host->title);
	} else if (!json_is_true(enabled)) {
		found(findings, FAILURE, host->name, "Run `claude plugin enable " PLUGIN "`.",
		      "%s switches the plugin off.", where);
	} else if (!text_is(marketplaces, MARKETPLACE ".source.path", ours)) {
		found(findings, FAILURE, host->name, "Run `bw install claude-code`.",
		      "The plugin is enabled, but %s does not lead to this copy of bw.", known);
	} else {
		AUTO(free_text) char *line = hook_line(host, hook, host->before_tool);

		found(findings, FINE, host->name, NULL, "Enabled in %s.", where);
		json_array_append_new(lines, json_text(line));
	}
	return true;
}

static void obstacles(const struct host *host, const struct site *site, json_t *findings)
{
	check_switch(host, site, findings, project_files, "disableAllHooks", true);
}

const struct host claude_code_host = {
	.name = "claude-code",
	.title = "Claude Code",
	.program = "claude",
	.hook = "bw-hook-claude",
	.oldest = "2.1.295", /* The first with `onFailure`. */
	.update = "claude update",
	.before_tool = "PreToolUse",
	.shell_tool = "Bash",
	.folder = ".claude",
	.user_folder = ".claude",
	.user_variable = "CLAUDE_CONFIG_DIR",
	.reads_main_worktree = true,
	.install = install,
	.uninstall = uninstall,
	.examine = examine,
	.registered = registered,
	.carry = carry_claude_code,
	.obstacles = obstacles,
};
