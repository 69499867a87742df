/* The coding agents that bw can be installed into. Each has a file here and a row in table.c. */
#ifndef CLI_HOST_H
#define CLI_HOST_H

#include "command.h"

#include <jansson.h>

/* Where the gate is to be registered. */
struct site {
	bw_repo *repo; /* NULL only with `user`. */
	bool user;     /* In the person's own settings, and so for every repository. */
	bool tracked;  /* In a file that gets committed. */
};

/* A file that bw installs: share/bw/HOST/files/PATH goes to PATH in the host's folder of settings. */
struct host_file {
	const char *path;
	enum {
		FILE_SETTINGS, /* The person's JSON. Our `hooks` are merged into it. */
		FILE_OURS /* Copied whole, with @BW@, @HOOK@ and @SHARE@ filled in. It says "`bw install". */
	} kind;
};

struct job;

struct host {
	const char *name;                     /* As typed, and as the ledger records it. */
	const char *title;                    /* As its makers spell it. */
	const char *program;                  /* Its own command. */
	const char *hook;                     /* Our executable for it, under libexec/bw. */
	const char *oldest;                   /* The first version in which the gate is known to hold. */
	const char *update;                   /* The command that updates it. */
	const char *before_tool, *shell_tool; /* Its names for that event and that tool. */

	const char *folder;            /* Its settings in a project. */
	const char *user_folder;       /* Its settings under HOME. */
	const char *user_variable;     /* Overrides that folder. */
	const char *home_variable;     /* Or overrides HOME. */
	bool reads_main_worktree;      /* For a session in any subfolder or linked worktree. */
	bool only_for_hooks;           /* Its other settings are each worktree's own. */
	const struct host_file *files; /* Ended by { 0 }. */

	/* Both are harmless to repeat, say what they did, and return an exit code. */
	int (*install)(const struct host *host, const struct site *site);
	int (*uninstall)(const struct host *host, const struct site *site);
	/*
	 * Whether the gate is registered at all. Adds findings on that, and to @lines the shell line that the
	 * host runs before a tool, if this copy of bw would have written it.
	 */
	bool (*examine)(const struct host *host, bw_repo *repo, json_t *findings, json_t *lines);
	/* Whether the gate is registered at this very site. */
	bool (*registered)(const struct host *host, const struct site *site);
	/* Writes the agents, the skills and a profile into its settings; see carry/job.h. */
	int (*carry)(const struct job *job);
	/* Optional. Adds a finding for whatever keeps a sound registration from running. */
	void (*obstacles)(const struct host *host, const struct site *site, json_t *findings);
};

/* table.c */

/* Ended by NULL. */
extern const struct host *const hosts[];

/* The host called @name. Reports an unknown one and returns NULL. */
const struct host *host_named(const char *name);

/* Where PATH has the program @name, or NULL. Release with free(). */
char *find_program(const char *name);

/* Whether the host's program is on PATH. */
bool host_present(const struct host *host);

/* The hosts' names, joined for a message. Release with free(). */
char *host_names(void);

/* site.c. Release each path with free(). */

extern const struct option_spec site_options[];

/* Read site_options and open the repository. Returns an exit code. */
int site_open(struct site *site, const struct call *call);
void site_close(struct site *site);

/* The worktree whose settings the host reads. */
char *site_root(const struct host *host, bw_repo *repo);

/* @name in the host's folder of settings. */
char *site_path(const struct host *host, const struct site *site, const char *name);

/* Remove that file, and the folders that this leaves empty. Sets errno. */
bool site_remove(const struct host *host, const struct site *site, const char *name);

/* files.c: install, uninstall and examine for a host that has `files`. */

int files_install(const struct host *host, const struct site *site);
int files_uninstall(const struct host *host, const struct site *site);
bool files_registered(const struct host *host, const struct site *site);
bool files_examine(const struct host *host, bw_repo *repo, json_t *findings, json_t *lines);

/* local.c: files that belong to one clone and must never be committed. @path is relative to @root. */

bool is_tracked(const char *root, const char *path);

/* Unless git ignores @path already, add it to the repository's own exclude file. Returns an exit code. */
int keep_untracked(bw_repo *repo, const char *root, const char *path);

/* Whether git tracks the absolute @path at a project's site, also through a link. */
bool site_tracks(const struct host *host, const struct site *site, const char *path);

/* Keep @name, in a project's folder of settings, out of commits or let it in. Returns an exit code. */
int site_hide(const struct host *host, const struct site *site, const char *name, bool hidden);

/* switches.c: what several hosts decide in the same way. */

/*
 * The value at the dotted @key of the first that has it among the project's @files (ended by NULL), and
 * then the person's settings.json. Release it, and *@where, which is optional.
 */
json_t *setting_in_force(char **where, const struct host *host, const struct site *site,
                         const char *const *files, const char *key);

/* Add a failure if @key has the value @off. */
void check_switch(const struct host *host, const struct site *site, json_t *findings,
                  const char *const *files, const char *key, bool off);

/* Add a warning unless trustedFolders.json covers the worktree, or folder trust is off. */
void check_folder_trust(const struct host *host, const struct site *site, json_t *findings, bool by_default);

#endif
