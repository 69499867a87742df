/* What the commands, the MCP server and the workspace all ask, where that takes more than one call. As ASK().
 */
#ifndef CLI_QUESTIONS_H
#define CLI_QUESTIONS_H

#include "document.h"

#include <bw/workflow.h>

/* Give the answer of bw_repo_status(), which may be NULL, its `attestation`. Returns it. */
json_t *with_attestation(json_t *status, bw_repo *repo);

/* The document, after whatever @edit does to its scope. */
json_t *ask_scope(bw_repo *repo, const char *name, bw_task_edit edit);

#endif
