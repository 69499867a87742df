/* Pi: a short extension that loads the real one from the prefix, so that an upgrade needs no further step. */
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

const struct installer pi_installer = { &by_file, sync_settings };
