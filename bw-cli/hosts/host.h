/* The coding agents that bw can be installed into. Each has a file here and a row in table.c. */
#ifndef CLI_HOST_H
#define CLI_HOST_H

#include <bw/repo.h>
#include <stdbool.h>

struct host {
	const char *name;    /* As typed, and as the ledger records it. */
	const char *title;   /* As its makers spell it. */
	const char *program; /* Its own command. */
	const char *hook;    /* Our executable for it, under libexec/bw. */
	/* Both are harmless to repeat, say what they did, and return an exit code. */
	int (*install)(bw_repo *repo);
	int (*uninstall)(bw_repo *repo);
};

/* Ended by NULL. */
extern const struct host *const hosts[];

/* The host called @name. Reports an unknown one and returns NULL. */
const struct host *host_named(const char *name);

/* Whether the host's program is on PATH. */
bool host_present(const struct host *host);

/* The hosts' names, joined for a message. Release with free(). */
char *host_names(void);

/* local.c: files that belong to one clone and must never be committed. @path is relative to @root. */

bool is_tracked(const char *root, const char *path);

/* Unless git ignores @path already, add it to the repository's own exclude file. Returns an exit code. */
int keep_untracked(bw_repo *repo, const char *root, const char *path);

#endif
