/*
 * What bw knows of a host, which is a coding agent's program. Each folder in bw-hooks fills one of these
 * in its descriptor.c. The installer, `bw doctor` and the guard all take the host's paths from it.
 */
#ifndef BW_BASE_HOST_H
#define BW_BASE_HOST_H

#include "base/str.h"

#define REGISTERS_HOOKS "where hooks are registered"
#define SWITCHES_HOOKS "where hooks are switched off"
#define TRUSTS_FOLDERS "which folders may run hooks"

/** A file or folder that an agent may not write, because that could switch the gate off. */
struct host_file {
	const char *path;     /* In the project's or the user's folder of settings. */
	const char *what;     /* Ends the sentence "writing it would change ...". */
	const char *variable; /* Optional: an environment variable that gives it another path. */
};

/** A subcommand that removes the plugin that it names. The fields are those of a command_spec. */
struct host_command {
	const char *verbs, *value_options;
};

struct host {
	const char *name;                     /* As typed, and as the ledger records it. */
	const char *title;                    /* As its makers spell it. */
	const char *program;                  /* Its own command. */
	const char *hook;                     /* Our executable for it, under libexec/bw. */
	const char *oldest;                   /* The first version in which the gate is known to hold. */
	const char *tested;                   /* The newest in which the stories were run; NULL if in none. */
	const char *update;                   /* The command that updates it. */
	const char *before_tool, *shell_tool; /* Its names for that event and that tool. */
	const char *instructions;             /* Optional: its own kind of AGENTS.md, in lower case. */

	const char *folder;        /* Its settings in a project. Both folders start with a dot. */
	const char *user_folder;   /* Its settings under HOME. One in .config follows XDG_CONFIG_HOME. */
	const char *user_variable; /* Optional: replaces that folder. */
	const char *home_variable; /* Optional: replaces HOME. */
	bool reaches_subfolders;   /* A session in a subfolder reads the worktree's settings. */
	bool reads_main_worktree;  /* For a session in any subfolder or linked worktree. */
	bool only_for_hooks;       /* Its other settings are each worktree's own. */

	/* All are guarded, and the first is where `bw install` registers the gate. Ended by { 0 }. */
	const struct host_file *files;
	const struct host_command *removers; /* Optional. Ended by { 0 }. */
};

#define HOST_FILES(...) ((const struct host_file[]){ __VA_ARGS__, { 0 } })

/* The build makes these from its list of hosts and its options. */
extern const struct host *const hosts[]; /* Ended by NULL. */
/** Where the libraries, the hook executables and the hosts' files are installed, from the prefix. */
extern const char *const install_lib_dir, *const install_hooks_dir, *const install_share_dir;

/** @p name in one of those folders of this copy of bw. NULL if it has no prefix, as in a build directory. */
const char *installed_file(scope *s, const char *dir, const char *name);

#define EACH_FILE(file, files) for (const struct host_file *file = (files); (file)->path; (file)++)
#define EACH_HOST(host)                                                                                      \
	for (const struct host *const *host##_at = hosts, *host; (host = *host##_at); host##_at++)

/** The user's folder of settings if a variable has moved it, or NULL. */
const char *host_moved_folder(scope *s, const struct host *host);
/** Where a variable has moved the user's copy of @p file, or NULL. */
const char *host_moved_file(scope *s, const struct host *host, const struct host_file *file);

#endif
