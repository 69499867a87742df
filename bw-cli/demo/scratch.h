/* The demo's scratch folder: `project` is a repository and `remote.git` is its origin. */
#ifndef CLI_DEMO_SCRATCH_H
#define CLI_DEMO_SCRATCH_H

/* Make an empty folder, and make it this process's HOME. Reports a failure and returns NULL. */
const char *scratch_make(void);

/* Fills the folder that it runs in. */
extern const char scratch_setup[];

void scratch_remove(const char *home);

#endif
