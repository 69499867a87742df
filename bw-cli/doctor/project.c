/* The repository's own state. */
#include "base/child.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "doctor/doctor.h"
#include "document.h"
#include "install/settings.h"
#include "output.h"

#include <errno.h>
#include <unistd.h>

#define MEND "Mend that, then run `bw doctor` again."

void examine_policy(scope *s, bw_repo *repo, findings *out)
{
	bw_policy *policy;
	bw_error *err = NULL;

	if (bw_policy_open(&policy, repo, &err)) {
		found(s, out, FAILURE, "policy", MEND, "%s", bw_error_message(err));
		bw_error_free(err);
		return;
	}
	const char *source = js_str(parse_answer(bw_policy_json(policy)), "source");

	if (bw_policy_error(policy))
		found(s, out, FAILURE, "policy", "Mend it, and check it with `bw policy`.",
		      "Every side effect is denied until the policy is valid: %s", bw_policy_error(policy));
	else if (str_eq(source, "default"))
		found(s, out, WARNING, "policy", "Run `bw init` to write one with this project's checks.",
		      "There is no policy yet.");
	else
		found(s, out, FINE, "policy", NULL, "%s is valid.", source);
	bw_policy_free(policy);
}

static void examine_ledger(scope *s, bw_repo *repo, findings *out)
{
	const json_t *result = ASK(bw_ledger_verify, repo, NULL, NULL);
	long long entries = js_int(result, "entries");
	const char *state = bw_repo_state_dir(repo);
	const char *folder = access(state, F_OK) ? bw_repo_git_dir(repo) : state;

	if (!result)
		found(s, out, FAILURE, "ledger", MEND, "%s", failure_message());
	else if (!js_is(result, "ok"))
		found(s, out, FAILURE, "ledger", "Run `bw repair` to see what can be saved.",
		      "The ledger is damaged: %s", js_str(result, "error"));
	else if (access(folder, W_OK))
		found(s, out, FAILURE, "ledger", "Make it writable for the user who runs the agent.",
		      "%s cannot be written: %s.", folder, strerror(errno));
	else
		found(s, out, FINE, "ledger", NULL, "Intact, with %lld record%s.", entries, plural(entries));
}

static double mebibytes(const json_t *object, const char *key)
{
	return (double)js_int(object, key) / (1 << 20);
}

/* If git fails here, examine_access() has said why. */
static void examine_size(scope *s, bw_repo *repo, findings *out)
{
	const json_t *size = ASK(bw_repo_footprint, repo);

	if (size)
		found(s, out, FINE, "state", NULL,
		      "%.1f MiB, of which the ledger has %.1f. The rest is pruned to %.0f MiB.",
		      mebibytes(size, "bytes"), mebibytes(size, "ledgerBytes"),
		      mebibytes(size, "boundBytes"));
	EACH_JSON(slow, js_get(size, "slow"))
		found(s, out, WARNING, "speed",
		      "If no check depends on it, list it in .gitignore, or in the policy's evidence.ignore.",
		      "%s has %.0f MiB in %lld uncommitted file%s, which the gate reads whenever they "
		      "change.",
		      js_str(slow, "path"), mebibytes(slow, "bytes"), (long long)js_int(slow, "files"),
		      plural(js_int(slow, "files")));
}

/* bw finds a repository by its files, so git may still refuse to work in it. */
static void examine_access(scope *s, bw_repo *repo, findings *out)
{
	const char *root = bw_repo_root(repo);
	struct child git = { LIST("git", "rev-parse", "--git-dir"), root, LIST("LC_ALL=C"),
		             .timeout_ms = MINUTE };

	if (child_run(s, &git) || !git.status)
		return;
	if (strstr(buf_text(&git.err), "safe.directory"))
		found(s, out, FAILURE, "repository",
		      str_fmt(s, "If you trust its owner, run `git config --global --add safe.directory %s`.",
		              text_quote(s, root)),
		      "Another user owns it, so git refuses it for \"dubious ownership\" and no check can "
		      "count.");
	else
		found(s, out, FAILURE, "repository", MEND, "git refuses it: %s", child_complaint(s, &git));
}

void examine_project(scope *s, bw_repo *repo, findings *out)
{
	if (!repo) {
		found(s, out, WARNING, "repository", "Run `bw doctor` in a project.",
		      "This is not a Git worktree, so only your own settings were examined.");
		return;
	}
	examine_access(s, repo, out);
	examine_policy(s, repo, out);
	examine_ledger(s, repo, out);
	examine_size(s, repo, out);
}

static void look_for_node_hooks(scope *s, const char *path, findings *out)
{
	const json_t *settings = settings_load(s, path);
	const char *hooks = js_get(settings, "hooks") ? js_dump(s, js_get(settings, "hooks")) : "";
	bool registered = strstr(hooks, "bw.mjs") || strstr(hooks, "@better-workflows/core");
	const char *plugin;
	json_t *enabled;

	json_object_foreach(js_get(settings, "enabledPlugins"), plugin, enabled)
		registered |= json_is_true(enabled) && strstr(plugin, "better-workflows");
	if (registered)
		found(s, out, FAILURE, "node-tool",
		      "Remove its hooks or its plugin there. bw reads the same ledger.",
		      "%s also runs the Node tool, Better Workflows Core, so each call is judged twice.",
		      path);
}

void examine_node_tool(scope *s, bw_repo *repo, findings *out)
{
	EACH_HOST(host)
		for (int user = !repo; user <= 1; user++) {
			const struct install_target *t =
			        target_for(s, &(struct install_target){ repo, user }, host);

			EACH_FILE(each, host->files)
				look_for_node_hooks(s, target_path(s, t, each->path), out);
		}
	if (repo && path_exists(path_join(s, bw_repo_root(repo), "node_modules/@better-workflows/core")))
		found(s, out, WARNING, "node-tool", "Run `npm uninstall @better-workflows/core`.",
		      "The Node tool is installed in this project, so `bw` in an npm "
		      "script still means that one.");
}
