/* What the end of a call means for its actions and its checks. Pure. */
#ifndef BW_RULES_OUTCOME_H
#define BW_RULES_OUTCOME_H

#include "model/action.h"
#include "model/run.h"

#include <bw/gate.h>

struct call_end {
	bw_result result;
	int exit_code;
	const char *detail;               /* The host's, fit to store. */
	bool rewritten;                   /* Another hook changed the line, and hid its exit code. */
	const struct test_summary *tests; /* What the output says, if it is surely that of one check. */
	bool output_seen;                 /* Such output was read, whether or not it was understood. */
};

/** Whether nothing more will be heard of the call. */
bool call_end_is_final(const struct call_end *end);
/** Whether the end of the call shows that the action's own exit code was 0. */
bool action_ended_well(const struct action *action, const struct call_end *end);
/**
 * Only its own exit code 0 is success, unless its kind needs a probe for that, and failure needs proof.
 * @param no_program Whether its program was missing before the line, and still is.
 */
struct action_update action_outcome(scope *s, const struct action *action, const struct call_end *end,
                                    bool no_program);
/** The record that @p outcome makes of the action as it now stands; RECORD_NONE if it is no news. */
enum record_type outcome_record(const struct action *action, const struct action_update *outcome,
                                const struct call_end *end);
/** Give a run, whose files are known, its exit code and its counts, or the reason why it proves nothing. */
void run_take_outcome(scope *s, struct check_run *run, const struct call_end *end);

#endif
