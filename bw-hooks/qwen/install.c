/* Qwen Code: hooks in its settings. */
#include "install/sync.h"

static const char *render(scope *s, const struct sync *job, const struct definition *agent)
{
	sync_effort(s, job, agent->role, "");
	return render_markdown(s, agent, sync_model(job, agent->role), "edit");
}

static int sync_settings(scope *s, const struct sync *job)
{
	json_t *wanted = js_object(s, "model.name:S model.reasoningEffort:S", sync_model(job, ORCHESTRATOR),
	                           sync_effort(s, job, ORCHESTRATOR, "low medium high xhigh max"));

	TRY(sync_json(s, job, "settings.json", wanted));
	TRY(sync_skills(s, job, true));
	return sync_agents(s, job, ".md", render, true);
}

static void obstacles(scope *s, const struct install_target *t, findings *out)
{
	check_switch(s, t, out, "settings.json", "disableAllHooks", true);
	check_folder_trust(s, t, out, false);
}

const struct installer qwen_installer = { &by_file,
	                                  sync_settings,
	                                  obstacles,
	                                  .mcp_file = "settings.json",
	                                  .watching = watched_if_exported,
	                                  .opt_in = NO_OPTIONS };
