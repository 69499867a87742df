/*
 * Putting the gate into a host, and examining it there. The paths come from the host's descriptor.
 * Nothing here prints, and each int is 0 or a failure with its message in the scope.
 */
#ifndef BW_INSTALL_H
#define BW_INSTALL_H

#include "base/host.h"
#include "base/js.h"

#include <bw/bw.h>

enum tone { TELL_DONE, TELL_UNCHANGED, TELL_DETAIL, TELL_VERBATIM, TELL_PROBLEM };

/** The settings that are worked on: a project's or the person's own. */
struct install_target {
	bw_repo *repo; /* NULL only with `user`, or when examining. */
	bool user;     /* The person's own settings, and so for every repository. */
	bool tracked;  /* A file that gets committed. */
	bool shared;   /* Tracked, and its hooks say how to get bw where there is none. */
	void (*tell)(enum tone tone, const char *text);

	const struct host *host;
	const char *root;    /* The worktree whose settings that host reads, or NULL. */
	const char *version; /* Of the host's program, for `obstacles`. NULL if it is not known. */
};

struct finding {
	enum level {
		FAILURE, /* The gate does not hold, or stands in the way of all work. */
		WARNING, /* The gate holds, but less well than it could; or that is not known. */
		FINE
	} level;
	const char *name; /* What was examined. */
	const char *fix;  /* A sentence, or NULL when all is fine. */
	const char *detail;
};
typedef VEC(struct finding) findings;

/** A way to make a host run our hook. Installing and uninstalling are harmless to repeat. */
struct registration {
	int (*install)(scope *s, const struct install_target *t);
	int (*uninstall)(scope *s, const struct install_target *t);
	/** Whether the gate is registered at this very target. */
	bool (*exists)(scope *s, const struct install_target *t);
	/**
	 * Whether it is registered for the project or the person. Adds findings on that, and to @p lines the
	 * shell line that the host runs before a tool, if this copy of bw would have written it.
	 */
	bool (*examine)(scope *s, const struct install_target *t, findings *out, strs *lines);
};

/**
 * The usual way, from the template share/bw/HOST/files/PATH of the descriptor's first file. The `hooks` of a
 * JSON template are merged into the person's file. Any other template is copied whole, with @BW@, @HOOK@
 * and @SHARE@ filled in, and must say "`bw install".
 */
extern const struct registration by_file;

struct sync;

/** Each host's install.c defines one, called FOLDER_installer. */
struct installer {
	const struct registration *registration;
	/** Optional. Writes the agents, the skills and a profile into its settings; see sync.h. */
	int (*sync)(scope *s, const struct sync *job);
	/** Optional. Adds a finding for whatever keeps a sound registration from running. */
	void (*obstacles)(scope *s, const struct install_target *t, findings *out);
	/** Optional, with by_file. The JSON file that holds `mcpServers` in a project, and among the person's
	 * settings. */
	const char *mcp_file, *user_mcp_file;
	/** Gives NULL if its shell has the prelude, or else how to get it. Left out if the host offers no
	 * way. */
	const char *(*watching)(scope *s, const struct install_target *t);
	/** Where only the person can export BASH_ENV: the options that must go with that, if any. Else NULL.
	 */
	const char *const *opt_in;
};

/** The build makes this, in the order of hosts[]. */
extern const struct installer *const installers[];

/* target.c */

const struct installer *installer_of(const struct host *host);
/** A copy of @p t for @p host. */
struct install_target *target_for(scope *s, const struct install_target *t, const struct host *host);
/** A copy of @p t for the person's own settings or for the project's. */
struct install_target *target_at(scope *s, const struct install_target *t, bool user);
void target_tell(scope *s, const struct install_target *t, enum tone tone, const char *format, ...) PRINTF(4);

/** @p name in the target's folder of settings, and in the person's own. */
const char *target_path(scope *s, const struct install_target *t, const char *name);
const char *user_path(scope *s, const struct host *host, const char *name);
/** Remove that file, and the folders that this leaves empty. */
int target_remove(scope *s, const struct install_target *t, const char *name);
/** Whether git tracks that file, also through a link. */
bool target_tracks(scope *s, const struct install_target *t, const char *name);
/** Keep that file out of commits, through the repository's own exclude file; or let it in again. */
int target_exclude(scope *s, const struct install_target *t, const char *name);
void target_include(scope *s, const struct install_target *t, const char *name);

/** A text file that belongs to the person. A missing one reads as "". */
int read_text(const char **out, scope *s, const char *path);
/** Replace it in one step, through any link and with its mode kept. Makes its folders. */
int write_text(scope *s, const char *path, const char *text);

/** @p name under libexec/bw and under share/bw, found from the running program. It must exist. */
int installed_hook(const char **out, scope *s, const char *name);
int installed_data(const char **out, scope *s, const char *name);

/* mcp.c. The gate holds without `bw mcp`, so these only tell of a file that must be left alone. */

json_t *mcp_arguments(scope *s);
/** List `bw mcp` among the host's servers: by this program's path, or with @p on_path by its name. */
void mcp_register(scope *s, const struct install_target *t, bool on_path);
void mcp_unregister(scope *s, const struct install_target *t);

/* prelude.c */

/** The variables that make bash, and zsh too, source the prelude as well as the person's own startup file. */
json_t *prelude_variables(scope *s, bool for_zsh);
/** These three suit an installer's `watching`. The last two need its `opt_in`. */
const char *always_watched(scope *s, const struct install_target *t);
const char *watched_if_exported(scope *s, const struct install_target *t);
const char *how_to_opt_in(scope *s, const struct install_target *t);
#define NO_OPTIONS ((const char *const[]){ NULL })

/* findings.c */

void found(scope *s, findings *out, enum level level, const char *name, const char *fix, const char *format,
           ...) PRINTF(6);
/** Whether one dotted version comes before another. An unknown one, NULL, does not. */
bool version_before(const char *version, const char *other);
/**
 * The value at the dotted @p key, from the first that has it among the project's space-separated @p files
 * and then the person's settings.json. @p where is optional.
 */
json_t *setting_in_force(const char **where, scope *s, const struct install_target *t, const char *files,
                         const char *key);
/** Add a failure if @p key has the value @p off. */
void check_switch(scope *s, const struct install_target *t, findings *out, const char *files, const char *key,
                  bool off);
/** Add a warning unless trustedFolders.json covers the worktree, or folder trust is off. */
void check_folder_trust(scope *s, const struct install_target *t, findings *out, bool by_default);

/* sync.c. These tell each problem and go on with the other hosts. */

/**
 * Bring every host's settings, in every worktree, into line with the profile in force. Gives the profiles,
 * in which `carried` says whether all went well, or NULL. Adds { title, leftOut: { TEXT: true } } to
 * @p reached under the name of each host that has the gate.
 */
json_t *sync_profile(json_t *reached, scope *s, const struct install_target *t);
/** The same after the gate was put in or taken out at @p t. Returns whether all went well. */
bool sync_after_setup(scope *s, const struct install_target *t);

#endif
