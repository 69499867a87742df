#include "kinds/github.h"

#include <stdlib.h>

const struct layout gh_place_layout =
        LAYOUT(gh_place, FIELD(gh_place, repo, "repo"), FIELD(gh_place, host, "host"),
               FIELD(gh_place, gitlab, "gitlab"));

struct gh_place gh_read_place(struct command_match *m)
{
	const struct sh_word *repo = args_value(&m->args, "-R --repo");
	bool gitlab = str_eq(m->command->program, "glab");

	return (struct gh_place){
		literal_word(m, repo || gitlab ? repo : command_variable(m, "GH_REPO"), "repository"),
		literal_word(m, command_variable(m, gitlab ? "GITLAB_HOST" : "GH_HOST"), "host"), gitlab
	};
}

const char *gitlab_project(scope *s, const char *id)
{
	buf path = { 0 };

	for (; id && *id; id++) {
		bool slash = str_starts(id, "%2F") || str_starts(id, "%2f");

		buf_add(s, &path, slash ? "/" : id, 1);
		id += slash ? 2 : 0;
	}
	return path.len ? buf_text(&path) : NULL;
}

struct gh_place gh_tool_place(struct tool_match *m)
{
	const char *owner = tool_text(m->s, m->tool, "owner"), *repo = tool_text(m->s, m->tool, "repo");

	if (m->forge == FORGE_GITLAB)
		return (struct gh_place){ gitlab_project(m->s,
			                                 tool_text(m->s, m->tool, "project_id projectId id")),
			                  .gitlab = true };
	return (struct gh_place){ owner && repo ? str_fmt(m->s, "%s/%s", owner, repo) : NULL };
}

bool gh_can_ask(struct gh_place place)
{
	return !str_is_number(place.repo);
}

const char *gh_noun(struct gh_place place)
{
	return place.gitlab ? "merge request" : "pull request";
}

const char *gh_naming(scope *s, const char *before, struct gh_place place, const char *identity)
{
	const char *path = identity && *identity != '/' ? strchr(identity, '/') : NULL;

	return path || place.repo ? str_fmt(s, "%s%s", before, path ? path + 1 : place.repo) : "";
}

const char *gh_number(scope *s, const json_t *pull)
{
	int64_t number = js_int(pull, js_get(pull, "iid") ? "iid" : "number");

	return number ? str_fmt(s, "%lld", (long long)number) : NULL;
}

static int gh_run(struct child *gh, scope *s, const char *dir, struct gh_place place, const char *const *args,
                  const char *operand)
{
	strs argv = { 0 }, env = git_environment(s);

	PUSH(s, argv, place.gitlab ? "glab" : "gh");
	strs_add_all(s, &argv, args);
	if (place.repo)
		PUSH(s, argv, str_fmt(s, "--repo=%s", place.repo));
	if (operand)
		strs_add_all(s, &argv, LIST("--", operand));
	strs_add_all(s, &env,
	             LIST("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1", "GH_FORCE_TTY",
	                  "CLICOLOR_FORCE", "GH_DEBUG", "NO_PROMPT=1"));
	if (place.host)
		PUSH(s, env, str_fmt(s, "%s=%s", place.gitlab ? "GITLAB_HOST" : "GH_HOST", place.host));
	*gh = (struct child){ argv.at, dir, env.at, .timeout_ms = PROBE_TIMEOUT, .asks_remote = true };
	return child_run(s, gh);
}

struct gh_reply gh_ask(scope *s, const struct action *action, struct gh_place place, const char *const *args,
                       const char *operand)
{
	static const char *const absences[] = { "release not found", "no pull requests found",
		                                "Could not resolve to a PullRequest" };
	struct child gh;
	int code = gh_run(&gh, s, probe_dir(s, action), place, args, operand);
	struct gh_reply reply = { code < 0 || gh.status
		                          ? NULL
		                          : js_parse(s, buf_text(&gh.out), gh.out.len, 0, NULL) };

	EACH_ROW(words, absences)
		reply.not_found |= !code && gh.status && strstr(buf_text(&gh.err), *words);
	reply.failure = probe_failed(
	        s, str_fmt(s, "%s %s %s", place.gitlab ? "glab" : "gh", args[0], args[1]), code, &gh);
	return reply;
}

const char *gh_trouble(scope *s, const char *dir)
{
	struct child gh;
	int64_t deadline = s->deadline;

	s->deadline = clock_deadline(s, 5 * (int64_t)SECOND);
	int code = gh_run(&gh, s, dir, (struct gh_place){ 0 }, LIST("auth", "status"), NULL);

	s->deadline = deadline;
	if (!code && !gh.status)
		return NULL;
	return str_fmt(
	        s, "gh is not usable, so the outcome of a pull request or release cannot be looked up: %s.",
	        code < 0 ? s->message
	                 : "`gh auth status` fails; the person can sign in with `gh auth login`");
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

/* A project's path may have any depth. Its host is that of a remote with the same path, if there is one. */
static const char *gitlab_url(scope *s, const git_config *config, struct gh_place place)
{
	const char *host = str_or(place.host, str_or(getenv("GITLAB_HOST"), "gitlab.com"));
	const char *path = str_lower(s, str_fmt(s, "/%s", place.repo));

	EACH(setting, *config)
		if (str_starts(setting->key, "remote.") && str_ends(setting->key, ".url") && !place.host &&
		    str_ends(str_fmt(s, "/%s", str_lower(s, remote_identity(s, "/", setting->value))), path))
			return setting->value;
	return str_fmt(s, "%s%s%s", strstr(host, "://") ? "" : "https://", host, path);
}

int gh_repository(const char **out, const struct resolve_ctx *r, struct gh_place place, const char *url)
{
	scope *s = r->s;
	const char *host = str_or(place.host, str_or(getenv("GH_HOST"), "github.com"));
	const git_config *config;

	const char *named = str_or(url, str_or(place.repo, place.gitlab ? NULL : getenv("GH_REPO")));

	if (place.gitlab && named && !strchr(named, ':')) {
		TRY(resolve_config(&config, r, NULL));
		named = gitlab_url(s, config, place);
	}
	if (!named || !*named) {
		TRY(resolve_config(&config, r, NULL));
		named = str_or(base_remote(s, config), ".");
	}
	if (!strchr(named, ':') && !strchr("./~", *named))
		named = strchr(named, '/') == strrchr(named, '/') ? str_fmt(s, "https://%s/%s", host, named)
		                                                  : str_fmt(s, "https://%s", named);
	const struct repo *repo = repo_find(s, r->dir);

	*out = str_lower(s, remote_identity(s, repo ? repo->root : r->dir, named));
	return 0;
}

const char *gh_default_branch(const struct resolve_ctx *r)
{
	for (const char *const *remote = LIST("upstream", "origin"); *remote; remote++) {
		const char *refs = str_fmt(r->s, "refs/remotes/%s/", *remote);
		/* A clone notes it as the remote's HEAD. Where the remote was added later, the name must do.
		 */
		strs found =
		        strs_split(r->s,
		                   git_ask(r->s, r->dir,
		                           LIST("for-each-ref", "--format=%(symref) %(refname)",
		                                str_fmt(r->s, "%sHEAD", refs), str_fmt(r->s, "%smain", refs),
		                                str_fmt(r->s, "%smaster", refs))),
		                   " \n");

		if (found.len)
			return str_after(found.at[0], refs);
	}
	return NULL;
}

int gh_upstream(struct gh_upstream *out, const struct resolve_ctx *r, const char *branch)
{
	scope *s = r->s;
	const git_config *config;

	TRY(resolve_config(&config, r, NULL));
	*out = (struct gh_upstream){ config_get(config, str_fmt(s, "branch.%s.remote", branch)),
		                     .ref = config_get(config, str_fmt(s, "branch.%s.merge", branch)) };
	if (!out->remote || str_eq(out->remote, "."))
		return 0;
	const char *url = str_or(config_get(config, str_fmt(s, "remote.%s.url", out->remote)), out->remote);

	out->repository = str_lower(s, remote_identity(s, r->dir, url));
	out->branch = str_after(out->ref, "refs/heads/");
	if (!str_eq(out->branch, branch) && str_eq(out->branch, gh_default_branch(r)))
		out->branch = NULL;
	return 0;
}

bool gh_since_begun(const struct action *action, const char *time)
{
	int64_t then, begun;

	return clock_parse(&then, time) && clock_parse(&begun, action->at) &&
	       then >= begun - begun % SECOND - SECOND;
}
