#ifndef BW_POLICY_SCHEMA_H
#define BW_POLICY_SCHEMA_H

#include "base/js.h"

/** Check the shape of a policy, and give it with each key, name and path in its one spelling. */
int policy_normalise(json_t **out, scope *s, json_t *given);

#endif
