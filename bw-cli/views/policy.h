#ifndef CLI_VIEWS_POLICY_H
#define CLI_VIEWS_POLICY_H

#include <jansson.h>

/* The answer of bw_policy_json(). */
void view_policy(const json_t *policy);
/* What the policy that bw_policy_init() wrote says of side effects. */
void view_first_rules(const json_t *written, int indent);

#endif
