#ifndef BW_WORKFLOW_PROFILE_H
#define BW_WORKFLOW_PROFILE_H

#include "workflow/core/work.h"

#define WORKERS "map implement verify review"
#define ROLES "orchestrator " WORKERS
#define EFFORTS "off minimal low medium high xhigh max"
#define PERSONAS "neutral mentor"
#define SWITCH "on off true false"

/** As bw_profile_list(). */
int profile_report(json_t **out, work *w);
/** One of the settings of bw_profile_set(). */
int profile_apply(scope *s, json_t *profile, const char *setting);
/** An empty @p value removes the key. */
void profile_put(scope *s, json_t *object, const char *key, const char *value);

#endif
