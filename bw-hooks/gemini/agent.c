/* Subagents. The host has no event for them, so the call of invoke_agent stands for one's whole life. */
#include "gemini.h"

#include <inttypes.h>
#include <string.h>

/* "Subagent 'NAME' finished.\nTermination Reason: WHY\nResult:\nTEXT", or else an error. */
static void read_ending(bw_event *event, const json_t *response)
{
	static const char why[] = " finished.\nTermination Reason: ", result[] = "\nResult:\n";
	const char *text = json_string_value(hook_at(response, "llmContent.0.text"));
	const char *reason = text ? hook_after(strstr(text, why), why) : NULL;

	event->detail = reason ? hook_after(strstr(reason, result), result)
	                       : json_string_value(hook_at(response, "error.message"));
	event->result = hook_after(reason, "GOAL\n") ? BW_RESULT_UNKNOWN : BW_RESULT_ENDED;
}

void gemini_subagent(struct hook *hook)
{
	bw_event *event = &hook->event;

	event->agent_type = hook_text(hook->input, "agent_name");
	event->hand_off = hook_text(hook->input, "prompt");
	if (!event->agent_type)
		return;
	/* Nothing else joins the start to the end. */
	event->agent = hook_keep(
	        hook, json_sprintf("%s-%" PRIx64, event->agent_type, gemini_digest(event->hand_off)));
	event->type = event->type == BW_EVENT_BEFORE_TOOL ? BW_EVENT_AGENT_START : BW_EVENT_AGENT_STOP;
	if (event->type == BW_EVENT_AGENT_STOP)
		read_ending(event, json_object_get(hook->payload, "tool_response"));
}
