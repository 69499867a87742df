/* Where Codex, Gemini CLI, Qwen Code and Pi keep agents, skills, models and efforts. */
#include "carry/job.h"

#include <string.h>

#define CODEX_EFFORTS "minimal low medium high xhigh"
#define SETTINGS "settings.json"

static char *render_codex(const struct job *job, const json_t *agent)
{
	const char *role = text_at(agent, "role");
	AUTO(free_text) char *about = quoted_line("description", " = ", text_at(agent, "description"));
	AUTO(free_text) char *model = quoted_line("model", " = ", job_model(job, role));
	AUTO(free_text)
	char *effort = quoted_line("model_reasoning_effort", " = ", job_effort(job, role, CODEX_EFFORTS));
	AUTO(free_text) char *prompt = quoted_line("developer_instructions", " = ", text_at(agent, "prompt"));

	return text_format(AGENT_MARK "name = \"bw-%s\"\n%s%s%s%s", text_at(agent, "name"), about, model,
	                   effort, prompt);
}

int carry_codex(const struct job *job)
{
	json_auto_t *wanted = must(json_object());

	want(wanted, "model", job_model(job, ORCHESTRATOR));
	want(wanted, "model_reasoning_effort", job_effort(job, ORCHESTRATOR, CODEX_EFFORTS));
	return toml_carry(job, "config.toml", wanted) || skills_carry(job, true)
	               ? EXIT_NO
	               : agents_carry(job, ".toml", render_codex, true);
}

/*
 * The definitions name tools as Claude Code does.
 * Qwen Code is a fork of Gemini CLI, and calls most the same.
 */
static char *render_markdown(const json_t *agent, const char *model, const char *edit_tool)
{
	const char *const tools[][2] = { { "Read", "read_file" }, { "Grep", "grep_search" },
		                         { "Glob", "glob" },      { "Bash", "run_shell_command" },
		                         { "Edit", edit_tool },   { "Write", "write_file" } };
	AUTO(free_text) char *about = quoted_line("description", ": ", text_at(agent, "description"));
	AUTO(free_text) char *model_line = quoted_line("model", ": ", model);
	json_auto_t *names = must(json_array());

	for (size_t i = 0; i < COUNT(tools); i++)
		if (strstr(text_at(agent, "tools"), tools[i][0]))
			json_array_append_new(names, json_string(tools[i][1]));

	AUTO(free_text) char *list = join_texts(names, "\n  - ");

	return text_format("---\n" AGENT_MARK "name: bw-%s\n%s%stools:\n  - %s\n---\n%s",
	                   text_at(agent, "name"), about, model_line, list, text_at(agent, "prompt"));
}

static char *render_gemini(const struct job *job, const json_t *agent)
{
	(void)job;
	return render_markdown(agent, NULL, "replace");
}

int carry_gemini(const struct job *job)
{
	json_auto_t *wanted = must(json_object());

	want(wanted, "model.name", job_model(job, ORCHESTRATOR));
	job_effort(job, ORCHESTRATOR, "");
	EACH_JSON(agent, job->agents) {
		AUTO(free_text)
		char *key = text_format("agents.overrides.bw-%s.modelConfig.model", text_at(agent, "name"));

		want(wanted, key, job_model(job, text_at(agent, "role")));
		job_effort(job, text_at(agent, "role"), "");
	}
	return agents_carry(job, ".md", render_gemini, false) || skills_carry(job, true)
	               ? EXIT_NO
	               : keys_carry(job, SETTINGS, wanted);
}

static char *render_qwen(const struct job *job, const json_t *agent)
{
	job_effort(job, text_at(agent, "role"), "");
	return render_markdown(agent, job_model(job, text_at(agent, "role")), "edit");
}

int carry_qwen(const struct job *job)
{
	json_auto_t *wanted = must(json_object());

	want(wanted, "model.name", job_model(job, ORCHESTRATOR));
	want(wanted, "model.reasoningEffort", job_effort(job, ORCHESTRATOR, "low medium high xhigh max"));
	return keys_carry(job, SETTINGS, wanted) || skills_carry(job, true)
	               ? EXIT_NO
	               : agents_carry(job, ".md", render_qwen, true);
}

/* The extension has the views, and starts the focused agents with their roles from the profile. */
int carry_pi(const struct job *job)
{
	const char *model = job_model(job, ORCHESTRATOR), *slash = model ? strchr(model, '/') : NULL;
	AUTO(free_text) char *provider = slash ? text_format("%.*s", (int)(slash - model), model) : NULL;
	json_auto_t *wanted = must(json_object());

	want(wanted, "defaultProvider", provider);
	want(wanted, "defaultModel", slash ? slash + 1 : model);
	want(wanted, "defaultThinkingLevel",
	     job_effort(job, ORCHESTRATOR, "off minimal low medium high xhigh"));
	return keys_carry(job, SETTINGS, wanted) ? EXIT_NO : skills_carry(job, false);
}
