/* Reading and replacing files that belong to the person. */
#ifndef CLI_HOSTS_DISK_H
#define CLI_HOSTS_DISK_H

#include <stdbool.h>

/* A text file of at most 4 MiB, to release with free(). Otherwise NULL, with errno set. */
char *disk_read(const char *path);

/* Replace @path in one step, through any link and with its mode kept. Makes its folders. Sets errno. */
bool disk_write(const char *path, const char *text);

/* Remove the drafts that a killed disk_write() left beside @path. */
void disk_sweep(const char *path);

/* Remove @path, and then each of the @levels folders above it that is left empty. Sets errno. */
bool disk_remove(const char *path, int levels);

#endif
