/* Each function returns an absolute path, or reports why not and returns NULL. */
#ifndef CLI_PREFIX_H
#define CLI_PREFIX_H

const char *own_path(void);
const char *working_directory(void);

#endif
