/* Telling the host the verdict. */
#include "hook/hook.h"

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

void hook_tell(const struct hook *hook, const char *context, const char *notice)
{
	bw_event_type type = hook->event.type;

	/* Context would send a subagent back to work, and an ended session has nobody to read it. */
	if (context && type != BW_EVENT_AGENT_STOP && type != BW_EVENT_SESSION_END)
		hook_print(json_pack("{s:{s:s, s:s}, s:s*}", "hookSpecificOutput", "hookEventName",
		                     hook->name, "additionalContext", context, "systemMessage", notice));
	else if (notice)
		hook_print(json_pack("{s:s}", "systemMessage", notice));
}

const char *hook_notice(struct hook *hook, const bw_verdict *verdict)
{
	const char *notice = bw_verdict_notice(verdict);

	if (notice && hook->warning)
		return hook_keep(hook, json_sprintf("%s\n%s", hook->warning, notice));
	return notice ? notice : hook->warning;
}

void hook_answer(struct hook *hook, const bw_verdict *verdict)
{
	const char *reason = bw_verdict_reason(verdict), *context = bw_verdict_context(verdict);
	const char *notice = hook_notice(hook, verdict);
	/* "allow" would skip the host's own prompt, so no objection is no decision. */
	const char *decision = bw_verdict_decision(verdict) == BW_ASK ? "ask" : "deny";

	if (!reason)
		hook_tell(hook, context, notice);
	else if (hook->event.type == BW_EVENT_STOP)
		hook_print(json_pack("{s:s, s:s, s:s*}", "decision", "block", "reason", reason,
		                     "systemMessage", notice));
	else
		hook_print(json_pack("{s:{s:s, s:s, s:s, s:s*}, s:s*}", "hookSpecificOutput", "hookEventName",
		                     hook->name, "permissionDecision", decision, "permissionDecisionReason",
		                     reason, "additionalContext", context, "systemMessage", notice));
}
