#ifndef CLI_VIEWS_POLICY_H
#define CLI_VIEWS_POLICY_H

#include <jansson.h>

/* The answer of bw_policy_json(). */
void view_policy(const json_t *policy);

#endif
