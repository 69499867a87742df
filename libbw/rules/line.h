/* What each command on a line is. Pure: what depends on the disk is asked of the caller or left to it. */
#ifndef BW_RULES_LINE_H
#define BW_RULES_LINE_H

#include "kinds/kinds.h"
#include "policy/policy.h"
#include "project/scripts.h"

/** The memory that reading one line may take. */
enum { LINE_ROOM = 12 << 20 };

struct check {
	const char *kind;
	const char *tool;
	strs args; /* Beyond the words that name the check. More of them may narrow it. */
	const char *dir;
	const char *script; /* The project's own script that the policy names, by the path as typed. */
	strs cwds;          /* If not empty, the only directories in which it counts. */
	bool inexact;       /* The policy counts only other words. */
};

struct written {
	struct sh_word path;
	const char *dir;
	bool removes; /* What lies below the path goes too. */
	bool swept;   /* The command does not name it, but removes it with all that git ignores. */
};

struct step {
	const struct sh_node *node;
	struct sh_place place;
	sh_words words;              /* With the wrappers taken off. */
	const char *program;         /* Its base name; "" for a bare assignment or redirection. */
	sh_words variables;          /* The NAME=value words in force for it. */
	strs git_config;             /* From `git -c`. */
	const char *typed_in;        /* The directory of its shell, before any option moved it. */
	bool nested;                 /* Inside eval or another shell. */
	const struct step *parent;   /* The command that starts it, if it is not the line's own shell. */
	const struct script *script; /* The project's script that it stands in, if any. */
	bool starts_scripts;
	bool by_shell;  /* Its program is a file that a shell was named for. */
	bool elsewhere; /* An option or variable points git at a repository that we cannot name. */

	const char *opaque;    /* Why it cannot be read, or NULL. */
	const char *forbidden; /* The person's command that it is, or NULL. */
	strs own_command; /* If it runs bw: the command's full name, such as "task new", its operands, then
	                     its options. */
	VEC(struct check) checks;
	VEC(struct stated_action) actions;
	VEC(struct written) writes;
	bool may_write; /* It may also write files that `writes` does not list. */
	unsigned changes;
	unsigned always_changes; /* Those of `changes` that it makes new whenever it succeeds. */
	const char *switches_to; /* The branch that it checks out, if its words name one. */
	size_t exports;          /* How many of the line's come before it. */
	const struct step
	        *starter; /* For a side effect in a script: the command of the line that leads to it. */
};

struct line {
	VEC(struct step *) steps;
	const char *opaque;
	const char *over_limit;
	bool thinned;     /* It is huge, and some commands that do not matter have no step. */
	sh_words exports; /* The first NAME=value words of its `export` commands. */
};

/** What `git NAME` stands for in @p dir, or NULL. */
typedef const char *alias_fn(scope *s, const char *dir, const char *name, void *arg);

/** @param alias Optional. Asked only about names that are not git's own. */
struct line line_read(scope *s, const struct policy *policy, const char *text, size_t len, alias_fn *alias,
                      void *arg);
/** One command by itself. It is opaque or over the limit if it holds a line of its own, or is very long. */
struct line line_of_command(scope *s, const struct policy *policy, const struct sh_node *node);
/** What a host's tool stands for: the steps of the shell line that it runs, if any, and then one for itself.
 */
struct line line_of_tool(scope *s, const struct policy *policy, const char *name, const char *input,
                         alias_fn *alias, void *arg);
/** remote_command.c: whether a line that another machine is to run changes anything there. */
bool remote_line_changes(scope *s, const char *text);

/**
 * The commands of the project's scripts that @p step starts, and of those that they start, as far as they can
 * be read. Their folders are absolute.
 * @param dir Absolute: where the step starts.
 */
struct line line_started_by(scope *s, const struct policy *policy, const struct step *step, const char *dir,
                            const struct file_source *files);
/** Whether the variable of this name, of @p len bytes, may change what a command checks or where it goes. */
bool variable_matters(const char *name, size_t len);

/** The command as it was typed. */
const char *step_text(scope *s, const struct step *step);

/* The catalogue. Each adds to the step what it knows about its present words. */
void match_policy(scope *s, struct step *step, const struct policy *policy);
void match_checks(scope *s, struct step *step, const struct policy *policy);
void match_writes(scope *s, struct step *step);
void match_mutations(scope *s, struct step *step);
void match_forbidden(scope *s, struct step *step);

/** Whether its program is one that writes no file, such as `cat`. */
bool step_names_a_reader(const struct step *step);
/** Whether any of these words asks for help, a version, a list or a dry run. */
bool words_only_ask(sh_words words);

#endif
