/* The hosts as the commands see them: by name, on PATH, and with what the installer tells printed. */
#ifndef CLI_HOSTS_H
#define CLI_HOSTS_H

#include "command.h"
#include "install/install.h"

/* The host called @name. Reports an unknown one and returns NULL. */
const struct host *host_named(scope *s, const char *name);
/* The hosts' names, joined for a message. */
const char *host_names(scope *s);
/* Whether no host has the gate here. False if @name, which once called it, is not one that bw installs into.
 */
bool host_lost_the_gate(scope *s, bw_repo *repo, const char *name);
/* Where PATH has the program @name, or NULL. */
const char *find_program(scope *s, const char *name);

/* Fits install_target's `tell`. */
void print_told(enum tone tone, const char *text);

/* Read --user, --tracked and --shared, and open the repository for the call. Returns an exit code. */
int target_open(struct install_target *t, const struct call *call);

#endif
