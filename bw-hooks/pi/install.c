/* Pi: a short extension that loads the real one from the prefix, so that an upgrade needs no further step. */
#include "base/path.h"
#include "install/sync.h"

/* The extension has the views, and starts the focused agents with their roles from the profile. */
static int sync_settings(scope *s, const struct sync *job)
{
	const char *model = sync_model(job, ORCHESTRATOR), *slash = model ? strchr(model, '/') : NULL;
	json_t *wanted = js_object(s, "defaultProvider:S defaultModel:S defaultThinkingLevel:S",
	                           slash ? str_part(s, model, (size_t)(slash - model)) : NULL,
	                           slash ? slash + 1 : model,
	                           sync_effort(s, job, ORCHESTRATOR, "off minimal low medium high xhigh"));

	TRY(sync_json(s, job, "settings.json", wanted));
	return sync_skills(s, job, false);
}

/* The decision for the nearest folder holds. */
static bool trusts_project(scope *s, const struct install_target *t)
{
	const json_t *decisions = settings_load(s, user_path(s, t->host, "trust.json"));

	for (const char *dir = t->root;; dir = path_parent(s, dir)) {
		if (json_is_boolean(js_get(decisions, dir)))
			return js_is(decisions, dir);
		if (str_eq(dir, "/"))
			return js_says(settings_load(s, user_path(s, t->host, "settings.json")),
			               "defaultProjectTrust", "always");
	}
}

static void obstacles(scope *s, const struct install_target *t, findings *out)
{
	/* The releases under Pi's former name, which end at 0.73, ask for no trust. */
	if (t->repo && !version_before(t->version, "0.74") && !by_file.exists(s, target_at(s, t, true)) &&
	    !trusts_project(s, t))
		found(s, out, FAILURE, t->host->name,
		      "Start `pi` here and trust the project, or run `bw install pi --user`.",
		      "Pi does not trust this project, so it skips bw's extension. `pi -p` does not say so.");
}

const struct installer pi_installer = { &by_file, sync_settings, obstacles, .watching = always_watched };
