/* Codex CLI: hooks.json, which it runs only in a trusted project and after the person's review. */
#include "base/child.h"
#include "base/platform.h"
#include "install/sync.h"

#define EFFORTS "minimal low medium high xhigh"
#define CONFIG "config.toml"
#define VARIABLES "shell_environment_policy.set"
#define REVIEW "Start `codex` here, trust the project, and approve bw's hooks when it asks or in /hooks."

enum { SERVER_TIMEOUT_MS = 20000 };

static const char *render(scope *s, const struct sync *job, const struct definition *agent)
{
	return str_fmt(s, AGENT_MARK "name = \"bw-%s\"\n%s%s%s%s", agent->name,
	               quoted_line(s, "description = ", agent->description),
	               quoted_line(s, "model = ", sync_model(job, agent->role)),
	               quoted_line(s, "model_reasoning_effort = ", sync_effort(s, job, agent->role, EFFORTS)),
	               quoted_line(s, "developer_instructions = ", agent->prompt));
}

/* The project's settings would override the person's own. */
static bool sets_startup_file(scope *s, const struct install_target *t)
{
	const char *text;

	read_text(&text, s, user_path(s, t->host, CONFIG));
	return toml_sets(s, text, VARIABLES ".BASH_ENV") || toml_sets(s, text, VARIABLES ".ZDOTDIR");
}

static json_t *shell_variables(scope *s)
{
	json_t *variables = prelude_variables(s, true);

	/*
	 * The sandbox keeps bash from seeing that its input is no socket. A bash that is also the first of
	 * its kind then takes itself for a remote shell, and reads ~/.bashrc in place of BASH_ENV.
	 */
	js_set(s, variables, "SHLVL:s", "2");
	return variables;
}

static int sync_settings(scope *s, const struct sync *job)
{
	json_t *wanted = js_object(s, "model:S model_reasoning_effort:S", sync_model(job, ORCHESTRATOR),
	                           sync_effort(s, job, ORCHESTRATOR, EFFORTS));
	json_t *server = js_object(s, "command:s args:o", platform_program(s), mcp_arguments(s));
	const struct toml_offer offers[] = {
		{ "mcp_servers.bw", job->registered ? server : NULL, .whole = true },
		{ VARIABLES,
		  job->registered && !sets_startup_file(s, job->target) ? shell_variables(s) : NULL },
		{ 0 }
	};

	TRY(sync_toml(s, job, CONFIG, wanted, offers));
	TRY(sync_skills(s, job, true));
	return sync_agents(s, job, ".toml", render, true);
}

/* The hooks that Codex has for @p dir, each with its state of review. NULL if it does not say. */
static const json_t *list_hooks(scope *s, const char *dir)
{
	buf requests = { 0 };
	/* The server stops as soon as its input is closed, answered or not. */
	struct child server = { LIST("codex", "app-server"), dir, .input = &requests,
		                .timeout_ms = SERVER_TIMEOUT_MS, .input_open_until = "\"list\"" };

	buf_str(s, &requests,
	        "{\"id\":1,\"method\":\"initialize\",\"params\":{\"clientInfo\":{\"name\":\"bw\",\"version\":"
	        "\"1\"}}}\n"
	        "{\"method\":\"initialized\"}\n"
	        "{\"id\":\"list\",\"method\":\"hooks/list\",\"params\":{}}\n");
	child_run(s, &server);
	strs lines = strs_split(s, buf_text(&server.out), "\n");

	EACH(line, lines) {
		const json_t *message = js_parse(s, *line, strlen(*line), 0, NULL);

		if (js_says(message, "id", "list"))
			return js_get(json_array_get(js_at(message, "result.data"), 0), "hooks");
	}
	return NULL;
}

static void obstacles(scope *s, const struct install_target *t, findings *out)
{
	const json_t *hooks = list_hooks(s, t->repo ? bw_repo_root(t->repo) : NULL);
	int ours = 0, idle = 0;

	EACH_JSON(hook, hooks) {
		if (!names_our_hook(s, t->host, js_str(hook, "command")))
			continue;
		ours++;
		idle += !js_is(hook, "enabled") || !str_among(js_str(hook, "trustStatus"), "trusted managed");
	}
	if (!hooks)
		found(s, out, WARNING, t->host->name, REVIEW,
		      "`codex app-server` did not say whether the hooks are reviewed. Codex skips those that "
		      "are not.");
	else if (!ours)
		found(s, out, FAILURE, t->host->name, REVIEW,
		      "Codex does not load bw's hooks here: the project is not trusted, or features.hooks is "
		      "off.");
	else if (idle)
		found(s, out, FAILURE, t->host->name, REVIEW,
		      "%d of bw's %d hooks are not reviewed or are switched off. `codex exec` skips them "
		      "silently.",
		      idle, ours);
}

/* As the hook decides it: by the nearest file that names the variable. */
static const char *watching(scope *s, const struct install_target *t)
{
	const char *text = "", *prelude = js_str(prelude_variables(s, false), "BASH_ENV");

	if (t->repo)
		read_text(&text, s, str_fmt(s, "%s/%s/" CONFIG, bw_repo_root(t->repo), t->host->folder));
	if (!strstr(text, "BASH_ENV"))
		read_text(&text, s, user_path(s, t->host, CONFIG));
	if (prelude && strstr(text, js_dump(s, js_text(s, prelude))))
		return NULL;
	return str_fmt(s,
	               "Run `bw install codex`, with --user if git tracks its " CONFIG
	               ". If you set BASH_ENV in that file, "
	               "rename it to BW_BASH_ENV and set BASH_ENV to %s.",
	               str_or(prelude, "bw's prelude"));
}

const struct installer codex_installer = { &by_file, sync_settings, obstacles, .watching = watching };
