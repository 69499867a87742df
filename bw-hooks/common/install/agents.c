/* The agents and the skills: one definition of each, and a file made from it for each host that needs one. */
#include "base/file.h"
#include "base/path.h"
#include "install/sync.h"

#define CLOSING "\n---\n"
#define VIEW "disable-model-invocation"

/* Each key of the front matter stands on one line. */
static const char *value_of(scope *s, const char *front, const char *key)
{
	const char *line = strstr(front, str_fmt(s, "\n%s:", key)),
	           *value = line ? strchr(line, ':') + 1 : "";

	return str_trim(s, str_part(s, value, strcspn(value, "\n")));
}

static bool parse(struct definition *out, scope *s, const char *text)
{
	const char *end = str_starts(text, "---\n") ? strstr(text, CLOSING) : NULL;

	if (!end)
		return false;
	const char *front = str_part(s, text, (size_t)(end - text)), *name = value_of(s, front, "name");

	*out = (struct definition){ name,
		                    str_part(s, name, strcspn(name, "-")),
		                    value_of(s, front, "description"),
		                    value_of(s, front, "tools"),
		                    end + strlen(CLOSING),
		                    *value_of(s, front, VIEW) };
	return *name && *out->description;
}

int definitions_load(definitions *out, scope *s, const char *kind)
{
	const char *folder, *text;
	struct definition each;

	*out = (definitions){ 0 };
	TRY(installed_data(&folder, s, kind));
	strs names = dir_list(s, folder);

	EACH(name, names) {
		if (!str_ends(*name, ".md"))
			continue;
		if (read_text(&text, s, path_join(s, folder, *name)) || !parse(&each, s, text))
			return fail(s, BW_EIO, "cannot read %s in %s. Install bw again.", *name, folder);
		PUSH(s, *out, each);
	}
	return out->len ? 0 : fail(s, BW_EIO, "cannot read the %s in %s. Install bw again.", kind, folder);
}

const char *quoted_line(scope *s, const char *start, const char *value)
{
	return value ? str_fmt(s, "%s%s\n", start, js_dump(s, js_text(s, value))) : "";
}

const char *render_markdown(scope *s, const struct definition *agent, const char *model,
                            const char *edit_tool)
{
	/* The definitions name tools as Claude Code does. */
	const struct {
		const char *defined, *own;
	} tools[] = { { "Read", "read_file" },         { "Grep", "grep_search" }, { "Glob", "glob" },
		      { "Bash", "run_shell_command" }, { "Edit", edit_tool },     { "Write", "write_file" } };
	buf list = { 0 };

	EACH_ROW(tool, tools)
		if (strstr(agent->tools, tool->defined))
			buf_fmt(s, &list, "  - %s\n", tool->own);
	return str_fmt(s, "---\n" AGENT_MARK "name: bw-%s\n%s%stools:\n%s---\n%s", agent->name,
	               quoted_line(s, "description: ", agent->description), quoted_line(s, "model: ", model),
	               buf_text(&list), agent->prompt);
}

struct files {
	definitions all;
	const char *folder, *ending;
	render_fn *render;
	bool routed;
};

static int sync_files(scope *s, const struct sync *job, const struct files *files)
{
	const char *pattern = str_fmt(s, "%s/bw-*%s", files->folder, files->ending), *old;
	bool any = false, removed = false;
	strs refusals = { 0 };

	EACH(each, files->all) {
		const json_t *role = files->routed ? js_get(job->roles, each->role) : NULL;
		bool needed = js_get(role, "model") || js_get(role, "effort"),
		     due = needed || job->registered;
		const char *name = str_fmt(s, "%s/bw-%s%s", files->folder, each->name, files->ending);
		const char *text = due ? files->render(s, job, each) : "";
		bool unread = sync_read(&old, s, target_path(s, job->target, name));

		/* The person may keep a file of their own under our name. */
		if (unread || (*old && !strstr(old, AGENT_MARK))) {
			if (needed && sync_refuse(s, job, name, unread ? s->message : "bw did not write it"))
				PUSH(s, refusals, str_copy(s, s->message));
			continue;
		}
		if (due && !any)
			TRY(target_exclude(s, job->target, pattern));
		if (!str_eq(old, text))
			TRY(sync_write(s, job, name, text));
		any |= due;
		removed |= *old && !due;
	}
	if (removed && !any)
		target_include(s, job->target, pattern);
	return refusals.len ? fail(s, BW_EINVAL, "%s", strs_join(s, &refusals, "\n")) : 0;
}

int sync_agents(scope *s, const struct sync *job, const char *ending, render_fn *render, bool routed)
{
	return sync_files(s, job, &(struct files){ job->agents, "agents", ending, render, routed });
}

static const char *render_skill(scope *s, const struct sync *job, const struct definition *skill)
{
	(void)job;
	return str_fmt(s, "---\n" AGENT_MARK "name: bw-%s\n%s%s---\n%s", skill->name,
	               quoted_line(s, "description: ", skill->description),
	               skill->is_view ? VIEW ": true\n" : "", skill->prompt);
}

int sync_skills(scope *s, const struct sync *job, bool with_views)
{
	definitions all, skills = { 0 };

	TRY(definitions_load(&all, s, "skills"));
	EACH(skill, all)
		if (with_views || !skill->is_view)
			PUSH(s, skills, *skill);
	return sync_files(s, job, &(struct files){ skills, "skills", "/SKILL.md", render_skill });
}

int sync_only_skills(scope *s, const struct sync *job)
{
	const char *role;
	json_t *settings;

	json_object_foreach((json_t *)job->roles, role, settings) {
		if (sync_model(job, role))
			js_put(s, job->left_out, str_fmt(s, "%s.model=%s", role, sync_model(job, role)),
			       json_true());
		sync_effort(s, job, role, "");
	}
	return sync_skills(s, job, true);
}
