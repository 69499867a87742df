/* The repository's own state. */
#include "doctor/doctor.h"
#include "document.h"
#include "hosts/disk.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void found_error(json_t *findings, const char *name, bw_error *err)
{
	found(findings, FAILURE, name, "Mend that, then run `bw doctor` again.", "%s",
	      err ? bw_error_message(err) : "out of memory");
	bw_error_free(err);
}

void examine_policy(bw_repo *repo, json_t *findings)
{
	bw_policy *policy;
	bw_error *err = NULL;

	if (bw_policy_open(&policy, repo, &err)) {
		found_error(findings, "policy", err);
		return;
	}
	json_auto_t *rules = document(bw_policy_json(policy));

	if (bw_policy_error(policy))
		found(findings, FAILURE, "policy", "Mend it, and check it with `bw policy`.",
		      "Every side effect is denied until the policy is valid: %s", bw_policy_error(policy));
	else if (text_is(rules, "source", "default"))
		found(findings, WARNING, "policy", "Run `bw init` to write one with this project's checks.",
		      "There is no policy yet.");
	else
		found(findings, FINE, "policy", NULL, "%s is valid.", text_at(rules, "source"));
	bw_policy_free(policy);
}

static void examine_ledger(bw_repo *repo, json_t *findings)
{
	AUTO(free_bw_text) char *json = NULL;
	bw_error *err = NULL;

	if (bw_ledger_verify(&json, repo, NULL, NULL, &err)) {
		found_error(findings, "ledger", err);
		return;
	}
	json_auto_t *result = document(json);
	const char *state = bw_repo_state_dir(repo);
	const char *folder = access(state, F_OK) ? bw_repo_git_dir(repo) : state;

	if (!true_at(result, "ok"))
		found(findings, FAILURE, "ledger", "Run `bw repair` to see what can be saved.",
		      "The ledger is damaged: %s", text_at(result, "error"));
	else if (access(folder, W_OK))
		found(findings, FAILURE, "ledger", "Make it writable for the user who runs the agent.",
		      "%s cannot be written: %s.", folder, strerror(errno));
	else
		found(findings, FINE, "ledger", NULL, "Intact, with %lld record%s.",
		      number_at(result, "entries"), plural(number_at(result, "entries")));
}

void examine_project(bw_repo *repo, json_t *findings)
{
	if (!repo) {
		found(findings, WARNING, "repository", "Run `bw doctor` in a project.",
		      "This is not a Git worktree, so only your own settings were examined.");
		return;
	}
	examine_policy(repo, findings);
	examine_ledger(repo, findings);
}

static void look_for_node_hooks(const char *path, json_t *findings)
{
	AUTO(free_text) char *text = disk_read(path);
	json_auto_t *settings = text ? json_loads(text, 0, NULL) : NULL;
	AUTO(free_text) char *hooks = json_dumps(member(settings, "hooks"), 0);
	bool registered = hooks && (strstr(hooks, "bw.mjs") || strstr(hooks, "@better-workflows/core"));
	const char *plugin;
	json_t *enabled;

	json_object_foreach(member(settings, "enabledPlugins"), plugin, enabled)
		registered |= json_is_true(enabled) && strstr(plugin, "better-workflows");
	if (registered)
		found(findings, FAILURE, "node-tool",
		      "Remove its hooks or its plugin there. bw reads the same ledger.",
		      "%s also runs the Node tool, Better Workflows Core, so each call is judged twice.",
		      path);
}

void examine_node_tool(bw_repo *repo, json_t *findings)
{
	static const struct {
		const char *host, *file;
	} places[] = {
		{ "claude-code", "settings.json" },
		{ "claude-code", "settings.local.json" },
		{ "codex", "hooks.json" },
	};

	for (size_t i = 0; i < COUNT(places); i++)
		for (int user = !repo; user <= 1; user++) {
			AUTO(free_text)
			char *path = site_path(host_named(places[i].host), &(struct site){ repo, user },
			                       places[i].file);

			look_for_node_hooks(path, findings);
		}
	if (!repo)
		return;

	AUTO(free_text)
	char *package = text_format("%s/node_modules/@better-workflows/core", bw_repo_root(repo));

	if (!access(package, F_OK))
		found(findings, WARNING, "node-tool", "Run `npm uninstall @better-workflows/core`.",
		      "The Node tool is installed in this project, so `bw` in an npm "
		      "script still means that one.");
}
