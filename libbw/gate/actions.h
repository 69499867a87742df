/* An action after it was admitted: learning its target late, and finding out how it ended. */
#ifndef BW_GATE_ACTIONS_H
#define BW_GATE_ACTIONS_H

#include "gate/site.h"

/** The start of any later record about @p action. */
json_t *action_record(scope *s, const json_t *action);
/** Work out its effects from how things stand now. Gives the data of action.bound, or NULL if it cannot. */
json_t *action_bind(scope *s, json_t *action);
/** Whether it holds back every other action. */
bool action_blocks(const struct site *site, const json_t *action);
/** One entry of bw_effects_json(). */
json_t *action_report(scope *s, const struct site *site, const json_t *action);
/** A sentence on an open action, with the way out. */
const char *action_trouble(scope *s, const json_t *action);

/** Whether the host has said that the session is over, or its process is gone. */
bool session_is_over(scope *s, const json_t *session);
/**
 * Probe each open action of the ledger as last read, with no lock held, and record what that settles.
 * @param[out] out Optional. Those actions, as they are afterwards.
 * @param call     Optional. The call being proposed: if its hook comes twice, it has not started yet.
 */
int actions_reconcile(json_t **out, scope *s, struct site *site, const char *call);

#endif
