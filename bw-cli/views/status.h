#ifndef CLI_VIEWS_STATUS_H
#define CLI_VIEWS_STATUS_H

#include <jansson.h>

/* The answer of bw_repo_status(). */
void view_status(const json_t *status);

#endif
