/* Telling the host the verdict. */
#include "hook.h"

#include <stdio.h>

void hook_print(json_t *answer)
{
	if (!answer)
		hook_fail("out of memory");
	if (json_object_size(answer) > 0 &&
	    (json_dumpf(answer, stdout, JSON_COMPACT) != 0 || putchar('\n') == EOF || fflush(stdout) != 0))
		hook_fail("the answer could not be written");
	json_decref(answer);
}

void hook_answer(const struct hook *hook, const bw_verdict *verdict)
{
	const char *reason = bw_verdict_reason(verdict), *context = bw_verdict_context(verdict);
	const char *notice = bw_verdict_notice(verdict);
	bw_event_type type = hook->event.type;

	if (type == BW_EVENT_STOP) {
		hook_print(json_pack("{s:s*, s:s*, s:s*}", "decision", reason ? "block" : NULL, "reason",
		                     reason, "systemMessage", notice));
		return;
	}
	/* Context would send a subagent back to work, and an ended session has nobody to read it. */
	if (!reason && (!context || type == BW_EVENT_AGENT_STOP || type == BW_EVENT_SESSION_END)) {
		if (notice)
			hook_print(json_pack("{s:s}", "systemMessage", notice));
		return;
	}
	/* "allow" would skip the host's own prompt, so no objection is no decision. */
	const char *decision = bw_verdict_decision(verdict) == BW_ASK ? "ask" : "deny";
	hook_print(json_pack("{s:{s:s, s:s*, s:s*, s:s*}, s:s*}", "hookSpecificOutput", "hookEventName",
	                     hook->name, "permissionDecision", reason ? decision : NULL,
	                     "permissionDecisionReason", reason, "additionalContext", context,
	                     "systemMessage", notice));
}
