/* Pull requests and releases, through `gh`. The agent's words only follow `--` or an option's `=`. */
#include "base/hash.h"
#include "base/text.h"
#include "probes/kinds.h"

#include <fnmatch.h>
#include <stdlib.h>

static int gh_run(struct child *gh, scope *s, const char *dir, const json_t *target, const char *const *args,
                  const char *operand)
{
	strs argv = { 0 }, env = git_environment(s);

	PUSH(s, argv, "gh");
	strs_add_all(s, &argv, args);
	if (js_str(target, "repo"))
		PUSH(s, argv, str_fmt(s, "--repo=%s", js_str(target, "repo")));
	if (operand)
		strs_add_all(s, &argv, LIST("--", operand));
	strs_add_all(s, &env,
	             LIST("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1", "GH_FORCE_TTY",
	                  "CLICOLOR_FORCE", "GH_DEBUG"));
	if (js_str(target, "host"))
		PUSH(s, env, str_fmt(s, "GH_HOST=%s", js_str(target, "host")));
	*gh = (struct child){ argv.at, dir, env.at, .timeout_ms = PROBE_TIMEOUT };
	return child_run(s, gh);
}

struct reply {
	json_t *json; /* NULL if there is no answer, and then `trace` says why. */
	bool not_found;
	struct trace trace;
};

static struct reply gh_ask(scope *s, const json_t *action, const char *const *args, const char *operand)
{
	static const char *const absences[] = { "release not found", "no pull requests found",
		                                "Could not resolve to a PullRequest" };
	struct child gh;
	int code = gh_run(&gh, s, probe_dir(s, action), js_get(action, "target"), args, operand);
	struct reply reply = { code < 0 || gh.status ? NULL
		                                     : js_parse(s, buf_text(&gh.out), gh.out.len, 0, NULL) };

	EACH_ROW(words, absences)
		reply.not_found |= !code && gh.status && strstr(buf_text(&gh.err), *words);
	reply.trace = trace_of_failure(s, str_fmt(s, "gh %s %s", args[0], args[1]), code, &gh);
	return reply;
}

const char *github_trouble(scope *s, const char *dir)
{
	struct child gh;
	int64_t deadline = s->deadline;

	s->deadline = clock_deadline(s, 5 * (int64_t)SECOND);
	int code = gh_run(&gh, s, dir, NULL, LIST("auth", "status"), NULL);

	s->deadline = deadline;
	if (code < 0)
		return str_copy(s, s->message);
	return gh.status ? "`gh auth status` fails; the person can sign in with `gh auth login`" : NULL;
}

/* The remote that gh takes for the base repository when no option names one. */
static const char *base_remote(scope *s, const git_config *config)
{
	const char *first = NULL;

	EACH(setting, *config) {
		const char *name = str_after(setting->key, "remote.");

		if (str_ends(name, ".gh-resolved") && !str_eq(setting->value, "base"))
			return setting->value;
		if (str_ends(name, ".gh-resolved"))
			return config_get(config, str_fmt(s, "remote.%.*s.url",
			                                  (int)(strrchr(name, '.') - name), name));
		if (!first && str_ends(name, ".url"))
			first = setting->value;
	}
	for (const char *const *name = LIST("upstream", "github", "origin"); *name; name++)
		if (config_get(config, str_fmt(s, "remote.%s.url", *name)))
			return config_get(config, str_fmt(s, "remote.%s.url", *name));
	return first;
}

static int repository(const char **out, const struct sight *sight, const char *named)
{
	scope *s = sight->s;
	const char *host = str_or(js_str(sight->target, "host"), str_or(getenv("GH_HOST"), "github.com"));
	const git_config *config;

	named = str_or(named, str_or(js_str(sight->target, "repo"), getenv("GH_REPO")));
	if (!named || !*named) {
		TRY(aim_config(&config, sight));
		named = str_or(base_remote(s, config), ".");
	}
	if (!strchr(named, ':') && !strchr("./~", *named))
		named = strchr(named, '/') == strrchr(named, '/') ? str_fmt(s, "https://%s/%s", host, named)
		                                                  : str_fmt(s, "https://%s", named);
	const struct repo *repo = repo_find(s, sight->dir);

	*out = str_lower(s, remote_identity(s, repo ? repo->root : sight->dir, named));
	return 0;
}

/* Whether @p time is after the action began. GitHub gives whole seconds. */
static bool since_begun(const json_t *action, const char *time)
{
	int64_t then, begun;

	return clock_parse(&then, time) && clock_parse(&begun, js_str(action, "at")) &&
	       then >= begun - begun % SECOND - SECOND;
}

int aim_pr_create(const struct sight *sight)
{
	const char *named = js_str(sight->target, "head"), *current = js_str(sight->action, "branch");
	const char *owner = named ? strchr(named, ':') : NULL,
	           *head = owner ? owner + 1 : str_or(named, current);
	const char *commit = js_str(sight->action, "head"), *where;

	sight->aim->depends = CHANGES_REFS | CHANGES_BRANCH;
	sight->aim->uses_branch = !named;
	if (!head)
		return 0;
	TRY(repository(&where, sight, NULL));
	if (!str_eq(head, current))
		commit = git_ask(
		        sight->s, sight->dir,
		        LIST("rev-parse", "-q", "--verify", str_fmt(sight->s, "refs/heads/%s", head)));
	aim_add(sight, LIST("pull-request", where, head), commit);
	sight->aim->expect = js_object(sight->s, "head:s", head);
	return 0;
}

struct trace probe_pr_create(scope *s, const json_t *action, const json_t *expect)
{
	const char *head = str_or(js_str(expect, "head"), "");
	struct reply reply = gh_ask(
	        s, action,
	        LIST("pr", "list", str_fmt(s, "--head=%s", head), "--state=all", "--json=number,createdAt"),
	        NULL);

	if (!json_is_array(reply.json))
		return reply.trace;
	EACH_JSON(pull, reply.json)
		if (since_begun(action, js_str(pull, "createdAt")))
			return trace_of(s, TRACE_PRESENT, "pull request %lld was opened",
			                (long long)js_int(pull, "number"));
	return trace_of(s, TRACE_ABSENT, "%s has no %spull request", head,
	                json_array_size(reply.json) ? "new " : "");
}

int aim_pr_merge(const struct sight *sight)
{
	scope *s = sight->s;
	const char *named = js_str(sight->target, "pr"), *link = named ? strstr(named, "/pull/") : NULL,
	           *where;
	const char *number = link ? link + strlen("/pull/") : str_or(str_after(named, "#"), named);
	const char *branch = str_or(named, js_str(sight->action, "branch"));

	TRY(repository(&where, sight, link ? str_part(s, named, (size_t)(link - named)) : NULL));
	if (link)
		number = str_part(s, number, strspn(number, "0123456789"));
	if (str_is_number(number)) {
		aim_add(sight, LIST("merge", where, number + strspn(number, "0")), "merged");
		sight->aim->expect = js_object(s, "pr:s", link ? named : number);
		return 0;
	}
	sight->aim->depends = CHANGES_BRANCH | CHANGES_PULLS;
	sight->aim->uses_branch = !named;
	if (!branch)
		return 0;
	json_t *pull = sight->aiming->online
	                       ? gh_ask(s, sight->action, LIST("pr", "view", "--json=number"), branch).json
	                       : NULL;

	number = js_int(pull, "number") ? str_fmt(s, "%lld", (long long)js_int(pull, "number")) : NULL;
	if (number)
		aim_add(sight, LIST("merge", where, number), "merged");
	else
		aim_add(sight, LIST("merge-of", where, branch), js_str(sight->action, "head"));
	sight->aim->expect = js_object(s, "pr:s byBranch:B", str_or(number, branch), !number);
	return 0;
}

struct trace probe_pr_merge(scope *s, const json_t *action, const json_t *expect)
{
	const char *pull = str_or(js_str(expect, "pr"), "");
	struct reply reply = gh_ask(s, action, LIST("pr", "view", "--json=state,mergedAt"), pull);
	const char *state = js_str(reply.json, "state");

	if (reply.not_found)
		return trace_of(s, TRACE_ABSENT, "there is no pull request %s", pull);
	if (!state)
		return reply.trace;
	if (str_eq(state, "OPEN") && js_is(js_get(action, "target"), "auto"))
		return trace_of(s, TRACE_UNKNOWN, "pull request %s is open, and its auto-merge may be queued",
		                pull);
	if (!str_eq(state, "MERGED"))
		return trace_of(s, TRACE_ABSENT, "pull request %s is %s", pull, str_lower(s, state));
	if (js_is(expect, "byBranch") && !since_begun(action, js_str(reply.json, "mergedAt")))
		return trace_of(s, TRACE_ABSENT, "only an older pull request of %s is merged", pull);
	return trace_of(s, TRACE_PRESENT, "pull request %s is merged", pull);
}

int aim_release(const struct sight *sight)
{
	const char *tag = js_str(sight->target, "tag"), *operation = js_str(sight->target, "operation"),
	           *where;
	strs assets = aim_file_names(sight, js_get(sight->target, "assets"));
	bool replaces = js_is(sight->target, "clobber");

	if (!tag || !str_among(operation, "create delete upload delete-asset"))
		return 0;
	TRY(repository(&where, sight, NULL));
	const char *const *release = LIST("release", where, tag);

	if (str_among(operation, "create delete"))
		aim_add(sight, release, operation);
	else
		EACH(asset, assets)
			js_set(sight->s,
			       aim_add(sight, LIST("asset", where, tag, *asset),
			               replaces ? js_str(sight->action, "head") : operation),
			       "within:s", hash_name(sight->s, release));
	sight->aim->depends = replaces ? CHANGES_REFS : 0;
	sight->aim->expect = js_object(sight->s, "tag:s assets:l", tag, &assets);
	return 0;
}

/* A name is still a pattern if the line made the files itself. */
static const json_t *asset_named(const json_t *release, const char *name)
{
	EACH_JSON(asset, js_get(release, "assets"))
		if (js_says(asset, "name", name) || fnmatch(name, str_or(js_str(asset, "name"), ""), 0) == 0)
			return asset;
	return NULL;
}

static struct trace trace_of_assets(scope *s, const json_t *action, const json_t *release, const strs *names)
{
	const json_t *target = js_get(action, "target");
	const char *tag = js_str(release, "tagName"), *lacking = NULL;
	bool removes = js_says(target, "operation", "delete-asset"),
	     some = js_says(target, "operation", "create");

	EACH(name, *names) {
		const json_t *asset = asset_named(release, *name);
		bool old =
		        asset && js_is(target, "clobber") && !since_begun(action, js_str(asset, "createdAt"));
		bool done = removes ? !asset : asset && !old;

		some |= done;
		if (!done)
			lacking = str_fmt(s, "%s %s", asset ? "still has the old" : "exists, without", *name);
	}
	if (lacking)
		return trace_of(s, some ? TRACE_UNKNOWN : TRACE_ABSENT, "release %s %s", tag, lacking);
	return trace_of(s, TRACE_PRESENT, "release %s exists%s", tag,
	                names->len ? ", with its files as asked" : "");
}

struct trace probe_release(scope *s, const json_t *action, const json_t *expect)
{
	const char *tag = str_or(js_str(expect, "tag"), ""),
	           *operation = js_str(js_get(action, "target"), "operation");
	struct reply reply = gh_ask(s, action, LIST("release", "view", "--json=tagName,isDraft,assets"), tag);
	strs names = js_strs(s, js_get(expect, "assets"));
	bool deletes = str_eq(operation, "delete");

	if (reply.not_found)
		return trace_of(s, deletes ? TRACE_PRESENT : TRACE_ABSENT, "there is no release %s", tag);
	if (!js_str(reply.json, "tagName"))
		return reply.trace;
	if (deletes)
		return trace_of(s, TRACE_ABSENT, "release %s exists", tag);
	/* gh makes a draft, uploads the files to it, and only then publishes it. */
	if (str_eq(operation, "create") && js_is(reply.json, "isDraft") &&
	    !action_has_word(action, "-d --draft --draft=true"))
		return trace_of(s, TRACE_UNKNOWN, "release %s was left as a draft", tag);
	return trace_of_assets(s, action, reply.json, &names);
}
