/* Claude Code: a plugin from our local marketplace, enabled for one clone through the client's own commands.
 */
#include "child.h"
#include "command.h"
#include "document.h"
#include "hosts/host.h"
#include "output.h"
#include "prefix.h"

#include <stdlib.h>
#include <string.h>

#define MARKETPLACE "libbw"
#define PLUGIN "bw@libbw"
#define SETTINGS ".claude/settings.local.json"
#define FIRST_FAILING_CLOSED "2.1.295" /* The first version with `onFailure`. */
#define CLAUDE(...) ((const char *const[]){ "claude", __VA_ARGS__, NULL })

enum { CLIENT_TIMEOUT_MS = 120000 };

/*
 * The client keeps local settings in the main worktree, and uninstalls only from the directory where it
 * installed. So every command runs there.
 */
static char *main_worktree(bw_repo *repo)
{
	const char *git_dir = bw_repo_git_dir(repo), *name = strrchr(git_dir, '/');

	if (name && name > git_dir && !strcmp(name, "/.git"))
		return text_format("%.*s", (int)(name - git_dir), git_dir);
	return text_format("%s", bw_repo_root(repo));
}

/* Run the client. Returns its output to release with free(), or reports its failure and returns NULL. */
static char *ask_client(const char *root, const char *const *argv)
{
	AUTO(child_release) struct child client = { .argv = argv, .dir = root, .input = "", .capture = true };

	client.timeout_ms = CLIENT_TIMEOUT_MS;
	int code = child_run(&client);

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

static bool older(const char *version, const char *than)
{
	for (;;) {
		char *rest, *other_rest;
		long part = strtol(version, &rest, 10), other = strtol(than, &other_rest, 10);

		if (part != other || *rest != '.' || *other_rest != '.')
			return rest != version && part < other;
		version = rest + 1;
		than = other_rest + 1;
	}
}

/* NULL if the file is missing or not JSON. */
static json_t *read_settings(const char *root, const char *name)
{
	AUTO(free_text) char *path = text_format("%s/%s", root, name);

	return json_load_file(path, JSON_ALLOW_NUL, NULL);
}

/* The local file overrides the project's. */
static void warn_if_switched_off(const char *root)
{
	static const char *const files[] = { SETTINGS, ".claude/settings.json" };

	for (size_t i = 0; i < COUNT(files); i++) {
		json_auto_t *settings = read_settings(root, files[i]);

		if (!member(settings, "disableAllHooks"))
			continue;
		if (true_at(settings, "disableAllHooks"))
			note("%s sets disableAllHooks, so the gate will not run until you remove that.",
			     files[i]);
		return;
	}
}

static int install(bw_repo *repo)
{
	AUTO(free_text) char *root = main_worktree(repo);
	AUTO(free_text) char *marketplace = share_path("claude-code");

	if (!marketplace)
		return EXIT_NO;
	if (is_tracked(root, SETTINGS))
		return fail(EXIT_NO,
		            "git tracks " SETTINGS ", and the plugin is enabled there for you alone.\n"
		            "Run `git rm --cached " SETTINGS "`, then install again.");

	AUTO(free_text) char *version = ask_client(root, CLAUDE("--version"));

	if (!version)
		return EXIT_NO;
	if (!tell_client(root, CLAUDE("plugin", "marketplace", "add", marketplace)) ||
	    !tell_client(root, CLAUDE("plugin", "install", PLUGIN, "--scope", "local")))
		return EXIT_NO;

	put_mark(GOOD);
	say(PLAIN, "Claude Code: the gate is enabled in %s/" SETTINGS ".", root);
	say(PLAIN, "  It applies from the next session, once the folder is trusted.");
	if (older(version, FIRST_FAILING_CLOSED))
		note("Claude Code %.*s runs a command even when its hook is missing or late, so do not rely "
		     "on "
		     "the gate yet.\nRun `claude update` to get " FIRST_FAILING_CLOSED " or later.",
		     (int)strcspn(version, " \n"), version);
	warn_if_switched_off(root);
	return keep_untracked(repo, root, SETTINGS);
}

/* Removing the marketplace would switch the gate off in every repository, so only the last one does it. */
static bool remove_unused_marketplace(const char *root)
{
	AUTO(free_text) char *listed = ask_client(root, CLAUDE("plugin", "list", "--json"));
	json_auto_t *plugins = listed ? json_loads(listed, 0, NULL) : NULL;

	if (!json_is_array(plugins))
		return listed;
	EACH_JSON(plugin, plugins)
		if (text_is(plugin, "id", PLUGIN))
			return true;
	return tell_client(root, CLAUDE("plugin", "marketplace", "remove", MARKETPLACE));
}

static int uninstall(bw_repo *repo)
{
	AUTO(free_text) char *root = main_worktree(repo);
	json_auto_t *settings = read_settings(root, SETTINGS);

	if (!json_object_get(member(settings, "enabledPlugins"), PLUGIN)) {
		put_mark(PLAIN);
		say(PLAIN, "Claude Code: the gate is not enabled here.");
		return EXIT_OK;
	}
	if (!tell_client(root, CLAUDE("plugin", "uninstall", PLUGIN, "--scope", "local")))
		return fail(EXIT_NO, "to do it by hand, remove \"" PLUGIN "\" from %s/" SETTINGS ".", root);
	put_mark(GOOD);
	say(PLAIN, "Claude Code: the gate is removed. The policy and the ledger are kept.");
	return remove_unused_marketplace(root) ? EXIT_OK : EXIT_NO;
}

const struct host claude_code_host = {
	.name = "claude-code",
	.title = "Claude Code",
	.program = "claude",
	.hook = "bw-hook-claude",
	.install = install,
	.uninstall = uninstall,
};
