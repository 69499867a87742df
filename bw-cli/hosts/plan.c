#include "hosts/plan.h"

#include "document.h"
#include "hosts/disk.h"
#include "hosts/settings.h"
#include "output.h"
#include "prefix.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* @text with @path, escaped as in a JSON or TypeScript string, for each @token. */
static char *fill(const char *text, const char *token, const char *path)
{
	json_auto_t *string = json_text(path);
	AUTO(free_text) char *quoted = must(json_dumps(string, JSON_ENCODE_ANY));
	char *done = text_format("%s", "");

	for (const char *at; (at = strstr(text, token)); text = at + strlen(token)) {
		AUTO(free_text) char *before = done;

		done = text_format("%s%.*s%.*s", before, (int)(at - text), text, (int)strlen(quoted) - 2,
		                   quoted + 1);
	}
	AUTO(free_text) char *head = done;

	return text_format("%s%s", head, text);
}

struct source {
	const struct host *host;
	const char *template, *bw, *hook, *share;
	const char *old; /* What the file holds now; NULL if there is none. */
};

static void plan_ours(struct plan *plan, const struct source *source)
{
	AUTO(free_text) char *with_bw = fill(source->template, "@BW@", source->bw);
	AUTO(free_text) char *with_hook = fill(with_bw, "@HOOK@", source->hook);

	plan->ours = fill(with_hook, "@SHARE@", source->share);
	plan->with = text_format("%s", plan->ours);
	plan->has_ours = source->old && strstr(source->old, "`bw install");
	plan->current = source->old && !strcmp(source->old, plan->with);
	if (source->old && !plan->has_ours)
		plan->problem = text_format("bw did not write it");
}

static json_t *our_settings(const struct source *source, bool portable)
{
	json_t *ours = document(source->template);

	settings_fill(ours, source->host, portable ? NULL : source->hook);
	return ours;
}

static void plan_settings(struct plan *plan, const struct source *source, bool portable)
{
	const char *old = source->old ? source->old : "";
	json_auto_t *ours = our_settings(source, portable), *on_path = our_settings(source, true);
	AUTO(free_text) char *why = NULL;
	json_auto_t *settings = settings_parse(&why, old);

	plan->ours = settings_text(ours, "");
	plan->has_ours = names_our_hook(source->host, old);
	if (why && !plan->problem)
		plan->problem = text_format("%s", why);
	if (!settings)
		return;

	json_auto_t *with = settings_merge(settings, source->host, ours);
	json_auto_t *shared = settings_merge(settings, source->host, on_path);
	json_auto_t *without = settings_merge(settings, source->host, NULL);

	plan->has_ours = !json_equal(without, settings);
	plan->portable = json_equal(shared, settings);
	plan->current = plan->portable || json_equal(with, settings);
	plan->with = settings_text(with, old);
	if (!settings_are_empty(without))
		plan->without = settings_text(without, old);
}

bool plan_make(struct plan *plan, const struct host *host, const struct site *site,
               const struct host_file *file)
{
	AUTO(free_text) char *bw = own_path(), *hook = bw ? libexec_path(host->hook) : NULL;
	AUTO(free_text) char *share = hook ? share_path(host->name) : NULL;

	*plan = (struct plan){ .path = site_path(host, site, file->path) };
	if (!share)
		return false;

	AUTO(free_text) char *origin = text_format("%s/files/%s", share, file->path);
	AUTO(free_text) char *template = disk_read(origin);

	if (!template) {
		note("cannot read %s: %s. Install bw again.", origin, strerror(errno));
		return false;
	}
	AUTO(free_text) char *old = disk_read(plan->path);

	if (!old && errno != ENOENT)
		plan->problem = text_format("%s", errno == EILSEQ ? "it is not UTF-8 text" : strerror(errno));

	struct source source = { host, template, bw, hook, share, old };

	if (file->kind == FILE_SETTINGS)
		plan_settings(plan, &source, site->tracked);
	else
		plan_ours(plan, &source);
	return true;
}

void plan_release(struct plan *plan)
{
	free(plan->path);
	free(plan->ours);
	free(plan->with);
	free(plan->without);
	free(plan->problem);
}
