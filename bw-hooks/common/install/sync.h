/*
 * Bringing one host's settings into line with bw: the focused agents wherever the gate is registered, and the
 * models and efforts of the profile in force. What is no longer due is taken out again.
 */
#ifndef BW_INSTALL_SYNC_H
#define BW_INSTALL_SYNC_H

#include "install/settings.h"

#define ORCHESTRATOR "orchestrator"
/** The first line of a rendered agent, apart from a `---`. */
#define AGENT_MARK "# Written by `bw install`. Changes to this file are lost.\n"

/** An agent or a skill, as bw ships it for every host. */
struct definition {
	const char *name, *role, *description, *tools, *prompt;
	bool is_view; /* A skill that is there for the person to call. */
};
typedef VEC(struct definition) definitions;

struct sync {
	const struct install_target *target;
	bool registered;     /* The gate is registered at this very target, so the agents belong there. */
	const json_t *roles; /* As in a profile. NULL if none applies. */
	definitions agents;
	json_t *left_out; /* Its keys name what the host cannot take. */
};

/* sync.c */

/** The role's model, or NULL. */
const char *sync_model(const struct sync *job, const char *role);
/** The role's effort, or NULL. One that is not among the space-separated @p known is left out. */
const char *sync_effort(scope *s, const struct sync *job, const char *role, const char *known);
/** As read_text(), after clearing away what a killed writer left beside the file. */
int sync_read(const char **out, scope *s, const char *path);
/** Replace @p name in the host's folder, or with an empty @p text remove it. Refuses a file that others
 * share. */
int sync_write(scope *s, const struct sync *job, const char *name, const char *text);
/** Fail, because that file stays as it is. */
int sync_refuse(scope *s, const struct sync *job, const char *name, const char *why);

/* agents.c */

/** Those in share/bw/@p kind. */
int definitions_load(definitions *out, scope *s, const char *kind);
/** @p start, then @p value in quotes and a newline, as YAML and TOML read it; "" for NULL. */
const char *quoted_line(scope *s, const char *start, const char *value);
/** An agent in the form that Gemini CLI and its forks read. They differ in the name of one tool. */
const char *render_markdown(scope *s, const struct definition *agent, const char *model,
                            const char *edit_tool);

typedef const char *render_fn(scope *s, const struct sync *job, const struct definition *agent);

/** Write or remove agents/bw-NAME@p ending for each agent. With @p routed, the text holds the role's model.
 */
int sync_agents(scope *s, const struct sync *job, const char *ending, render_fn *render, bool routed);
/** Write or remove skills/bw-NAME/SKILL.md for each skill; for status and the like, only @p with_views. */
int sync_skills(scope *s, const struct sync *job, bool with_views);
/** The whole `sync` of a host that is given no agents and no profile. */
int sync_only_skills(scope *s, const struct sync *job);

/* keys.c and toml.c: the person's settings. A value that ours displaces comes back when ours goes. */

/** @p wanted maps dotted keys to values. */
int sync_json(scope *s, const struct sync *job, const char *name, json_t *wanted);

/** Keys that bw adds to one table of the person's TOML, unless they have set one of them. */
struct toml_offer {
	const char *table; /* Dotted. NULL ends a list. */
	json_t *keys;      /* NULL takes ours out again. */
	bool whole;        /* The table makes no sense without our keys, so goes with them. */
};
/** @p wanted maps top-level keys to strings. The offers are left out of a file that git tracks. */
int sync_toml(scope *s, const struct sync *job, const char *name, json_t *wanted,
              const struct toml_offer *offers);
/** Whether the TOML in @p text sets the dotted @p key, or a table that holds it, by a line that is not ours.
 */
bool toml_sets(scope *s, const char *text, const char *key);

#endif
