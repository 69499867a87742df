#include "kinds/github.h"

#include <stdlib.h>

const struct layout gh_place_layout =
        LAYOUT(gh_place, FIELD(gh_place, repo, "repo"), FIELD(gh_place, host, "host"));

struct gh_place gh_read_place(struct command_match *m)
{
	const struct sh_word *repo = args_value(&m->args, "-R --repo");
	sh_words variables = m->command->variables;

	return (struct gh_place){ literal_word(m, repo ? repo : words_variable(m->s, variables, "GH_REPO"),
		                               "repository"),
		                  literal_word(m, words_variable(m->s, variables, "GH_HOST"), "host") };
}

static int gh_run(struct child *gh, scope *s, const char *dir, struct gh_place place, const char *const *args,
                  const char *operand)
{
	strs argv = { 0 }, env = git_environment(s);

	PUSH(s, argv, "gh");
	strs_add_all(s, &argv, args);
	if (place.repo)
		PUSH(s, argv, str_fmt(s, "--repo=%s", place.repo));
	if (operand)
		strs_add_all(s, &argv, LIST("--", operand));
	strs_add_all(s, &env,
	             LIST("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1", "GH_FORCE_TTY",
	                  "CLICOLOR_FORCE", "GH_DEBUG"));
	if (place.host)
		PUSH(s, env, str_fmt(s, "GH_HOST=%s", place.host));
	*gh = (struct child){ argv.at, dir, env.at, .timeout_ms = PROBE_TIMEOUT };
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
	reply.failure = probe_failed(s, str_fmt(s, "gh %s %s", args[0], args[1]), code, &gh);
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

int gh_repository(const char **out, const struct resolve_ctx *r, struct gh_place place, const char *url)
{
	scope *s = r->s;
	const char *host = str_or(place.host, str_or(getenv("GH_HOST"), "github.com"));
	const git_config *config;

	const char *named = str_or(url, str_or(place.repo, getenv("GH_REPO")));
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

bool gh_since_begun(const struct action *action, const char *time)
{
	int64_t then, begun;

	return clock_parse(&then, time) && clock_parse(&begun, action->at) &&
	       then >= begun - begun % SECOND - SECOND;
}
