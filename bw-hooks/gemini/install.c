/* Gemini CLI: hooks in its settings. */
#include "install/sync.h"

#include <stdlib.h>

#define SETTINGS "settings.json"
#define DISABLED "hooksConfig.disabled"

static const char *render(scope *s, const struct sync *job, const struct definition *agent)
{
	(void)job;
	return render_markdown(s, agent, NULL, "replace");
}

static int sync_settings(scope *s, const struct sync *job)
{
	json_t *wanted = js_object(s, "model.name:S", sync_model(job, ORCHESTRATOR));

	sync_effort(s, job, ORCHESTRATOR, "");
	EACH(agent, job->agents) {
		if (sync_model(job, agent->role))
			js_put(s, wanted, str_fmt(s, "agents.overrides.bw-%s.modelConfig.model", agent->name),
			       js_text(s, sync_model(job, agent->role)));
		sync_effort(s, job, agent->role, "");
	}
	TRY(sync_agents(s, job, ".md", render, false));
	TRY(sync_skills(s, job, true));
	return sync_json(s, job, SETTINGS, wanted);
}

/* The lists of the project and of the person add up. */
static void check_disabled(scope *s, const struct install_target *t, findings *out)
{
	strs paths = { 0 };

	if (t->repo)
		PUSH(s, paths, target_path(s, target_at(s, t, false), SETTINGS));
	strs_add_once(s, &paths, user_path(s, t->host, SETTINGS));
	EACH(path, paths) {
		strs names = js_strs(s, js_at(settings_load(s, *path), DISABLED));

		if (strs_has(&names, "bw"))
			found(s, out, FAILURE, t->host->name, "Type `/hooks enable bw` in Gemini CLI.",
			      "%s lists bw under " DISABLED ", so the gate does not run.", *path);
	}
}

/* The host runs equal hook lines once. With no call id, the gate takes two runs for two calls. */
static void check_twice(scope *s, const struct install_target *t, findings *out)
{
	strs lines = { 0 };

	by_file.examine(s, t, NEW(s, findings), &lines);
	if (lines.len == 2 && !str_eq(lines.at[0], lines.at[1]))
		found(s, out, FAILURE, t->host->name, "Run `bw uninstall gemini --user`.",
		      "The project's settings and your own each run bw, so a side effect is refused as a "
		      "repeat of itself.");
}

static void obstacles(scope *s, const struct install_target *t, findings *out)
{
	check_switch(s, t, out, SETTINGS, "hooksConfig.enabled", false);
	check_twice(s, t, out);
	check_disabled(s, t, out);
	if (!str_eq(getenv("GEMINI_CLI_TRUST_WORKSPACE"), "true"))
		check_folder_trust(s, t, out, true);
}

const struct installer gemini_installer = { &by_file,
	                                    sync_settings,
	                                    obstacles,
	                                    .mcp_file = SETTINGS,
	                                    .watching = watched_if_exported,
	                                    .opt_in = NO_OPTIONS };
