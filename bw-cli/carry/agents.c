/* The agents and the skills: one definition of each, and a file made from it for each host that needs one. */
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
/* Marks a skill that is there for the person to call. */
#define VIEW "disable-model-invocation"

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

json_t *definitions_load(const char *kind)
{
	AUTO(free_text) char *folder = share_path(kind);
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
		note("cannot read the %s in %s. Install bw again.", kind, folder);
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

struct files {
	const json_t *definitions;
	const char *folder, *ending;
	render_fn *render;
	bool routed;
};

static int carry_files(const struct job *job, const struct files *files)
{
	AUTO(free_text) char *pattern = text_format("%s/bw-*%s", files->folder, files->ending);
	bool any = false, removed = false;
	int code = EXIT_OK;

	EACH_JSON(each, files->definitions) {
		bool needed = files->routed && is_routed(job, each), due = needed || job->registered;
		AUTO(free_text)
		char *name = text_format("%s/bw-%s%s", files->folder, text_at(each, "name"), files->ending);
		AUTO(free_text) char *text = due ? files->render(job, each) : NULL;
		AUTO(free_text) char *old = job_read(job, name);

		/* The person may keep a file of their own under our name. */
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

int agents_carry(const struct job *job, const char *ending, render_fn *render, bool routed)
{
	return carry_files(job, &(struct files){ job->agents, "agents", ending, render, routed });
}

static char *render_skill(const struct job *job, const json_t *skill)
{
	AUTO(free_text) char *about = quoted_line("description", ": ", text_at(skill, "description"));

	(void)job;
	return text_format("---\n" AGENT_MARK "name: bw-%s\n%s%s---\n%s", text_at(skill, "name"), about,
	                   member(skill, VIEW) ? VIEW ": true\n" : "", text_at(skill, "prompt"));
}

int skills_carry(const struct job *job, bool with_views)
{
	json_auto_t *all = definitions_load("skills"), *skills = must(json_array());

	EACH_JSON(skill, all)
		if (with_views || !member(skill, VIEW))
			json_array_append(skills, skill);
	return all ? carry_files(job, &(struct files){ skills, "skills", "/SKILL.md", render_skill })
	           : EXIT_NO;
}
