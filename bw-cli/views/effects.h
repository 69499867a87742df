#ifndef CLI_VIEWS_EFFECTS_H
#define CLI_VIEWS_EFFECTS_H

#include <jansson.h>

/* One entry of bw_effects_json(): what was run, by whom and when, and what is known of it. */
void view_action(const json_t *action);

/* What to type to settle @action by hand. */
void view_settle_step(const json_t *action);

#endif
