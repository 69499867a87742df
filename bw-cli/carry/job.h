/* One host's settings at one site, and what they should hold. Each int is an exit code. */
#ifndef CLI_CARRY_JOB_H
#define CLI_CARRY_JOB_H

#include "document.h"
#include "hosts/host.h"
#include "output.h"

#define ORCHESTRATOR "orchestrator"

struct job {
	const struct host *host;
	const struct site *site;
	bool registered;      /* The gate is registered at this very site, so the agents belong there. */
	const json_t *roles;  /* As in a profile. NULL if none applies. */
	const json_t *agents; /* From definitions_load(). */
	json_t *left_out;     /* Its keys name what the host cannot take. */
};

/* job.c */

/* The role's model, or NULL. */
const char *job_model(const struct job *job, const char *role);

/* The role's effort, or NULL. One that is not among the space-separated @known is left out. */
const char *job_effort(const struct job *job, const char *role, const char *known);

/*
 * The text of @name in the host's folder, "" if there is none, or NULL with errno set. Release with free().
 * It also clears away what a killed job_write() left there.
 */
char *job_read(const struct job *job, const char *name);

/* Replace that file in one step, or with an empty @text remove it. It refuses one that others share. */
int job_write(const struct job *job, const char *name, const char *text);

/* Report that the file @name stays as it is. */
int job_refuse(const struct job *job, const char *name, const char *why);

/* agents.c */

/* [{ name, role, description, tools, prompt }] from share/bw/@kind. Reports a failure and returns NULL. */
json_t *definitions_load(const char *kind);

/* `KEY`, @between, @value in quotes and a newline, as YAML and TOML read it; "" for NULL. Release with
 * free(). */
char *quoted_line(const char *key, const char *between, const char *value);

/* The file's text. Release with free(). */
typedef char *render_fn(const struct job *job, const json_t *agent);

/* Write or remove agents/bw-NAME@ending for each agent. With @routed, the text holds the role's model. */
int agents_carry(const struct job *job, const char *ending, render_fn *render, bool routed);

/* Write or remove skills/bw-NAME/SKILL.md for each skill; for status and the like, only @with_views. */
int skills_carry(const struct job *job, bool with_views);

/* The first line of what a render_fn gives agents_carry(), apart from a `---`. */
#define AGENT_MARK "# Written by `bw install`. Changes to this file are lost.\n"

/* keys.c and toml.c: the person's settings. A value that ours displaces comes back when ours goes. */

/* @wanted maps dotted keys to values. */
int keys_carry(const struct job *job, const char *name, json_t *wanted);

/* @wanted maps top-level keys to strings. */
int toml_carry(const struct job *job, const char *name, json_t *wanted);

/* Add @key to @wanted, unless @value is NULL. */
void want(json_t *wanted, const char *key, const char *value);

/* claude-code.c and others.c */

int carry_claude_code(const struct job *job);
int carry_codex(const struct job *job);
int carry_gemini(const struct job *job);
int carry_qwen(const struct job *job);
int carry_pi(const struct job *job);

#endif
