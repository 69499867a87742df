/* The focused agents: one definition of each, and a file made from it for each host that needs one. */
#include "carry/job.h"

#include "hosts/disk.h"
#include "prefix.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define OPENING "---\n"
#define CLOSING "\n---\n"
#define ENDING ".md"

/* Each key of the front matter stands on one line. */
static json_t *parse(const char *text)
{
	const char *end = strncmp(text, OPENING, strlen(OPENING)) ? NULL : strstr(text, CLOSING);
	json_auto_t *agent = must(json_object());

	for (const char *line = text + strlen(OPENING); end && line < end; line += strcspn(line, "\n") + 1) {
		size_t key = strcspn(line, ":\n");
		const char *value = line + key + strspn(line + key, ": ");

		json_object_setn_new(agent, line, key, json_stringn(value, strcspn(value, "\n")));
	}
	const char *name = text_at(agent, "name");

	if (!end || !*name || !member(agent, "description"))
		return NULL;
	json_object_set_new(agent, "role", json_stringn(name, strcspn(name, "-")));
	json_object_set_new(agent, "prompt", json_text(end + strlen(CLOSING)));
	return json_incref(agent);
}

static int is_definition(const struct dirent *entry)
{
	const char *ending = strrchr(entry->d_name, '.');

	return ending && !strcmp(ending, ENDING);
}

json_t *agents_load(void)
{
	AUTO(free_text) char *folder = share_path("agents");
	json_auto_t *agents = must(json_array());
	struct dirent **entries = NULL;
	int count = folder ? scandir(folder, &entries, is_definition, alphasort) : 0;

	for (int i = 0; i < count; i++) {
		AUTO(free_text) char *path = text_format("%s/%s", folder, entries[i]->d_name);
		AUTO(free_text) char *text = disk_read(path);

		json_array_append_new(agents, text ? parse(text) : NULL);
		free(entries[i]);
	}
	free((void *)entries);
	if (count > 0 && json_array_size(agents) == (size_t)count)
		return json_incref(agents);
	if (folder)
		note("cannot read the agents in %s. Install bw again.", folder);
	return NULL;
}

char *quoted_line(const char *key, const char *between, const char *value)
{
	json_auto_t *string = value ? json_text(value) : NULL;
	AUTO(free_text) char *quoted = string ? must(json_dumps(string, JSON_ENCODE_ANY)) : NULL;

	return quoted ? text_format("%s%s%s\n", key, between, quoted) : text_format("%s", "");
}

static bool is_routed(const struct job *job, const json_t *agent)
{
	const json_t *role = member(job->roles, text_at(agent, "role"));

	return member(role, "model") || member(role, "effort");
}

int agents_carry(const struct job *job, const char *ending, render_fn *render, bool routed)
{
	AUTO(free_text) char *pattern = text_format("agents/bw-*%s", ending);
	bool any = false, removed = false;
	int code = EXIT_OK;

	EACH_JSON(agent, job->agents) {
		bool needed = routed && is_routed(job, agent), due = needed || job->registered;
		AUTO(free_text) char *name = text_format("agents/bw-%s%s", text_at(agent, "name"), ending);
		AUTO(free_text) char *text = due ? render(job, agent) : NULL, *old = job_read(job, name);

		/* The person may keep an agent of their own under our name. */
		if (!old || (*old && !strstr(old, AGENT_MARK))) {
			if (needed)
				code = job_refuse(job, name, old ? "bw did not write it" : strerror(errno));
			continue;
		}
		if (due && !any && site_hide(job->host, job->site, pattern, true))
			return EXIT_NO;
		if (strcmp(old, due ? text : "") != 0 && job_write(job, name, due ? text : ""))
			return EXIT_NO;
		any |= due;
		removed |= *old && !due;
	}
	if (removed && !any)
		site_hide(job->host, job->site, pattern, false);
	return code;
}
