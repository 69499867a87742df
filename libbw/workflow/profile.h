#ifndef BW_WORKFLOW_PROFILE_H
#define BW_WORKFLOW_PROFILE_H

#include "workflow/work.h"

/** As bw_profile_list(). */
int profile_report(json_t **out, work *w);

#endif
