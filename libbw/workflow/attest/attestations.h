#ifndef BW_WORKFLOW_ATTESTATIONS_H
#define BW_WORKFLOW_ATTESTATIONS_H

#include "workflow/core/work.h"

/** Those that were verified in this clone, by the tree that their checks ran on. */
int attestations_verified(json_t **out, work *w);

#endif
