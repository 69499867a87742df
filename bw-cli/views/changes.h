/* Changed files and their patches. */
#ifndef CLI_VIEWS_CHANGES_H
#define CLI_VIEWS_CHANGES_H

#include "document.h"

/* The answer of bw_changes(), by author. */
void view_changes(const json_t *changes);

/* A row for each of the first @most of @files. */
void view_files(const json_t *files, size_t most);

/* On a terminal, coloured and made harmless. Elsewhere exactly as it is, for `git apply`. */
void view_patch(const char *patch);

#endif
