#include "carry/job.h"

#include "hosts/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *job_model(const struct job *job, const char *role)
{
	return json_string_value(member(member(job->roles, role), "model"));
}

const char *job_effort(const struct job *job, const char *role, const char *known)
{
	const char *effort = json_string_value(member(member(job->roles, role), "effort"));

	if (!effort)
		return NULL;

	AUTO(free_text) char *word = text_format(" %s ", effort), *words = text_format(" %s ", known);
	AUTO(free_text) char *setting = text_format("%s.effort=%s", role, effort);

	if (strstr(words, word))
		return effort;
	json_object_set_new(job->left_out, setting, json_true());
	return NULL;
}

void want(json_t *wanted, const char *key, const char *value)
{
	if (value)
		json_object_set_new(wanted, key, json_text(value));
}

char *job_read(const struct job *job, const char *name)
{
	AUTO(free_text) char *path = site_path(job->host, job->site, name);

	disk_sweep(path);

	char *text = disk_read(path);

	return text || errno != ENOENT ? text : text_format("%s", "");
}

int job_refuse(const struct job *job, const char *name, const char *why)
{
	AUTO(free_text) char *path = site_path(job->host, job->site, name);

	return complain(EXIT_NO, "%s was left alone: %s. Mend that, then run `bw profile apply`.", path, why);
}

static bool routes_anything(const struct job *job)
{
	const char *name;
	json_t *role;

	json_object_foreach((json_t *)job->roles, name, role)
		if (member(role, "model") || member(role, "effort"))
			return true;
	return false;
}

/* With links resolved as far as the path exists. */
static char *resolved(const char *path)
{
	AUTO(free_text) char *known = text_format("%s", path);
	char *real, *slash;

	while (!(real = realpath(known, NULL)) && (slash = strrchr(known, '/')))
		*slash = '\0';
	AUTO(free_text) char *head = real;

	return text_format("%s%s", head ? head : "", path + strlen(known));
}

/* Through a link, or because the repository is the home directory. */
static bool reaches_others(const struct job *job, const char *name)
{
	AUTO(free_text) char *path = site_path(job->host, job->site, name), *real = resolved(path);
	AUTO(free_text) char *own = site_path(job->host, &(struct site){ .user = true }, name);
	AUTO(free_text) char *real_own = resolved(own), *root = site_root(job->host, job->site->repo);

	return !strcmp(real, real_own) || strncmp(real, root, strlen(root)) != 0 || real[strlen(root)] != '/';
}

int job_write(const struct job *job, const char *name, const char *text)
{
	AUTO(free_text) char *path = site_path(job->host, job->site, name);

	if (site_tracks(job->host, job->site, path))
		return job_refuse(job, name, "git tracks it, and a profile is yours alone");
	if (routes_anything(job) && reaches_others(job, name))
		return job_refuse(job, name, "other repositories may read it too");
	if (*text ? !disk_write(path, text) : !site_remove(job->host, job->site, name))
		return job_refuse(job, name, strerror(errno));
	return EXIT_OK;
}
