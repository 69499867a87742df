/* Each function returns an absolute path to release with free(), or reports why not and returns NULL. */
#ifndef CLI_PREFIX_H
#define CLI_PREFIX_H

char *own_path(void);
const char *working_directory(void);

#endif
