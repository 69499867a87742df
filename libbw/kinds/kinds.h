/* The kinds of side effect: which commands are one, what each does to the world, and whether it did. */
#ifndef BW_KINDS_KINDS_H
#define BW_KINDS_KINDS_H

#include "git/repo.h"
#include "model/action.h"
#include "shell/args.h"

/** One command, with its wrappers taken off. */
struct invocation {
	const struct sh_node *node;
	const char *program, *dir;
	sh_words words, variables;
	strs git_config; /* From `git -c`. */
	bool elsewhere;  /* An option or variable points git at a repository that we cannot name. */
	/* Whether a shell line that it hands to another machine changes anything there. */
	bool (*changes_something)(scope *s, const char *line);
};

/** A side effect, as far as its words tell. */
struct stated_action {
	const char *kind, *dir;
	json_t *stated; /* Its target, in its kind's layout. Empty if the words are its only identity. */
	const char *unresolved; /* Why the target cannot be known, or NULL. */
	strs words;
};

/** Pure. @param[out] unsure Set to the name of a kind if a variable stands where its subcommand would. */
struct stated_action *kinds_match(scope *s, const struct invocation *command, const char **unsure);

/** A call of a host's tool that is neither its shell nor its editor. */
struct host_tool {
	const char *name, *input;
	strs words, all_words;   /* Those of its name, in lower case: without its server's, and with. */
	bool foreign;            /* It is an MCP server's: not the host's, not bw's, and no browser's. */
	bool writes;             /* It is foreign, and its name says that it writes. */
	const json_t *arguments; /* See tool_arguments(). */
};

struct host_tool tool_named(scope *s, const char *name, const char *input);
/** Whether a policy's @p pattern names it, with its server or without, however the host spells those. */
bool tool_is_called(scope *s, const struct host_tool *tool, const char *pattern);
/** Whether its own name has one of the space-separated @p words. */
bool tool_name_has(const struct host_tool *tool, const char *words);
/** Its input, which is parsed only once something needs it. NULL if it is not JSON. */
const json_t *tool_arguments(scope *s, struct host_tool *tool);
/** The texts and numbers that it is given under the space-separated @p keys; or the first of them, or NULL.
 */
strs tool_texts(scope *s, struct host_tool *tool, const char *keys);
const char *tool_text(scope *s, struct host_tool *tool, const char *keys);
/** Pure. The caller gives the action its words. */
struct stated_action *kinds_match_tool(scope *s, struct host_tool *tool);

/** What an action would do to the world, as things stand. */
struct target {
	effect_list effects;
	effect_list former;        /* The same as 0.1 recorded it, if that differs. Only searched for. */
	json_t *expect;            /* What a probe looks for; NULL if there is no probe. */
	const char *impossible;    /* Why it cannot start, or NULL. */
	unsigned depends;          /* The CHANGES_* that would make it another action. */
	unsigned obscured_by;      /* Those after which it can no longer be told what it was. */
	bool uses_branch;          /* Its words leave the branch to HEAD. */
	bool local;                /* As things stand, it changes only this machine after all. */
	bool by_words;             /* It is known only by its words, its variables and the files. */
	effect_list after;         /* For such a one: that an earlier run left the files as they are. */
	VEC(struct traits) traits; /* For each thing that it sets. Never empty. */
	bool scratch;              /* It goes to a folder that is none of the repository's remotes. */
	bool drops_commits;        /* That the pushed branch never had here. */
	bool repeats_harmlessly;   /* A second time, it changes nothing. */
};

/** Zero it, and keep it for the actions of one moment. */
struct resolve_cache {
	bool online;             /* It may ask a server which pull request is meant. */
	const struct repo *repo; /* Whose files tell actions apart; without it they do not. */
	const strs *ignore;      /* The policy's, under which those files are usually looked at. */
	const char *content;
	const char *config_dir;
	git_config config;
};

int target_resolve(struct target *out, scope *s, struct resolve_cache *cache, const struct action *action);

/** The content that an action hands over, which the policy may want proof for. */
struct delivery {
	strs commits; /* None means the files as they are, */
	bool nothing; /* unless it hands over nothing at all. */
	const char *remote;
	const char *instead; /* What to do if its words do not show the content. */
};
struct delivery action_delivery(scope *s, const struct action *action);

struct probe_result {
	enum { PROBE_UNKNOWN, PROBE_ABSENT, PROBE_PRESENT } found;
	const char *detail;
	effect_list effects; /* What is present, if that is not what the action was to do. */
};
/** Look for the effect of an action. Any failure gives PROBE_UNKNOWN, with the cause. */
struct probe_result action_probe(scope *s, const struct action *action);
/** A name for whoever its probe asks. */
const char *action_asks(scope *s, const struct action *action);
/** Whether exit code 0 is not enough for this action, and its probe must confirm it. */
bool action_needs_probe(scope *s, const struct action *action);

/**
 * The effect as a person would name it, starting with a verb: "merge pull request 7 of acme/app".
 * One printable line. Failing all else, "run `COMMAND`".
 */
const char *action_describe(scope *s, const struct action *action);

struct kind_command;
struct kind_tool;
struct resolve_ctx;

/** All that is known of one built-in kind. Only the name and the commands are required. */
struct kind {
	const char *name;
	const struct kind_command *commands; /* Ended by an empty row. */
	bool minor; /* An unknown one blocks nothing, and a repeat is only asked about. */
	const struct layout *stated, *expect;
	/* One that adds no effect leaves the action to be known by its words. */
	int (*resolve)(const struct resolve_ctx *r);
	struct probe_result (*probe)(scope *s, const struct action *action, const void *stated,
	                             const void *expect);
	/* `expect` may be NULL. Without this, the action hands over the files as they are. */
	struct delivery (*delivery)(scope *s, const struct action *action, const void *stated,
	                            const void *expect);
	/* Why its probe cannot work in this folder, as a sentence; or NULL. */
	const char *(*probe_trouble)(scope *s, const char *dir);
	/* For action_describe(). `expect` may be NULL, and `stated` empty. NULL leaves it to the default. */
	const char *(*describe)(scope *s, const struct action *action, const void *stated,
	                        const void *expect);
	/* Newer than 0.1: a policy that does not name it only has it recorded, and may define its own. */
	bool opt_in;
	const struct kind_tool *tools; /* Ended by an empty row. */
	/* For action_needs_probe(). Asked only of an action that has a probe. */
	bool (*needs_probe)(const struct action *action, const void *stated, const void *expect);
	/* The branch that it acts on need not be the one that is checked out. */
	bool names_branch;
};

/** Ended by NULL. */
extern const struct kind *const builtin_kinds[];
/** NULL if there is none. A policy may have replaced it: see policy_builtin_kind(). */
const struct kind *kind_named(const char *name);

#endif
