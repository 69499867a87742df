/* What the file of a kind is written with. */
#ifndef BW_KINDS_PARTS_H
#define BW_KINDS_PARTS_H

#include "base/clock.h"
#include "base/mask.h"
#include "base/path.h"
#include "kinds/kinds.h"
#include "shell/tools.h"

enum { PROBE_TIMEOUT = 20 * SECOND };

/** A command that has matched a row. */
struct command_match {
	scope *s;
	const struct invocation *command;
	struct args args;
	struct stated_action *action;
	void *stated; /* The kind's own struct, to fill in. */
};

struct kind_command {
	struct command_spec spec;
	/* False if it is not this kind after all. Without it, the action is known by its words. */
	bool (*read)(struct command_match *m);
	bool by_words; /* So it is with this, although `read` has a say. */
};

enum forge { FORGE_NONE, FORGE_GITHUB, FORGE_GITLAB };

/** A call of a tool that has matched a row. */
struct tool_match {
	scope *s;
	struct host_tool *tool;
	enum forge forge;
	void *stated;
};

struct kind_tool {
	const char
	        *names; /* In snake case, separated by spaces. "*" is any whose name says that it writes. */
	bool of_forge;  /* It is a tool of GitHub's or GitLab's server. */
	/* Without this, or if it gives false, the action is known by the tool's name and arguments. */
	bool (*read)(struct tool_match *m);
};

/** The text of an operand; "" if there is none. */
const char *operand_text(const struct command_match *m, size_t index);
/** The value that the line gives to a variable for this command, or NULL. */
const struct sh_word *command_variable(const struct command_match *m, const char *name);
/** The text of a word that is part of the target. If a variable hides it, so is the target hidden. */
const char *literal_word(struct command_match *m, const struct sh_word *word, const char *what);
const char *literal_operand(struct command_match *m, size_t index, const char *what);

struct resolve_ctx {
	scope *s;
	struct resolve_cache *cache;
	const struct action *action;
	const void *stated;
	const char *dir;
	struct target *target;
};

struct effect *add_effect(const struct resolve_ctx *r, const char *const *slot, const char *value);
/** The same effect as 0.1 knew it, where that is another slot. */
struct effect *add_former(const struct resolve_ctx *r, const char *const *slot, const char *value);
/** Give the probe its struct. */
void set_expect(const struct resolve_ctx *r, const void *expect);
/** @param overrides Optional `-c` settings. */
int resolve_config(const git_config **out, const struct resolve_ctx *r, const strs *overrides);
/** The names, without their folders, of the files that shell patterns stand for. */
strs resolve_file_names(const struct resolve_ctx *r, strs globs);
/** Whether one of the action's words is among the space-separated @p words. */
bool action_has_word(const struct action *action, const char *words);
/** The delivery of an action that hands over the commit that is checked out. */
struct delivery delivery_of_head(scope *s, const struct action *action, const void *stated,
                                 const void *expect);

/** The action's command, short and in backquotes, for a description. */
const char *quoted_command(scope *s, const struct action *action);

struct probe_result probe_says(scope *s, int found, const char *format, ...) PRINTF(3);
/** PROBE_UNKNOWN, for a @p child that gave @p code or a bad exit code. */
struct probe_result probe_failed(scope *s, const char *question, int code, const struct child *child);
/** Where to ask: the action's folder, or the nearest one above it that is still there. */
const char *probe_dir(scope *s, const struct action *action);

/* remote.c */
/** Where a push to @p remote goes; none if there is no such remote. */
strs remote_push_urls(scope *s, const git_config *config, const char *dir, const char *remote);
/** Whether @p url is a folder that no configured remote names. */
bool remote_is_scratch(scope *s, const git_config *config, const char *dir, const char *url);
/** One spelling for all the URLs of a repository, such as "example.com/acme/app". */
const char *remote_identity(scope *s, const char *dir, const char *url);

/* request.c */
#define READING_METHODS "get head options"
bool url_is_loopback(scope *s, const char *url);
/** A GraphQL request reads, if we can see its whole query and that holds no mutation. */
bool graphql_only_reads(const char *body, const struct sh_node *command);

#endif
