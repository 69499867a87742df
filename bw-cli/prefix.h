/*
 * Where this copy of bw keeps its other files. They are found from the running executable, so a prefix may
 * be moved. Each function returns an absolute path to release with free(), or reports why not and returns
 * NULL.
 */
#ifndef CLI_PREFIX_H
#define CLI_PREFIX_H

char *own_path(void);
const char *working_directory(void);

/* @name under libexec/bw, and under share/bw. It must exist. */
char *libexec_path(const char *name);
char *share_path(const char *name);

#endif
