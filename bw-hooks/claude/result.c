/* How a call ended. No event has an exit code field, and PostToolUse does not mean exit 0. */
#include "claude.h"

#include <signal.h>

/* Only the first line is surely the host's; the command's output follows it. */
const char *claude_failure_code(int *code, const char *error)
{
	const char *rest = hook_exit_code(code, hook_after(error, "Exit code "));

	return rest && *code != 0 && (!*rest || *rest == '\n') ? rest : NULL;
}

static void shell_failure(bw_event *event, const char *error)
{
	int code = 0;
	const char *rest = claude_failure_code(&code, error);
	bool killed = code == 128 + SIGTERM || code == 128 + SIGKILL;

	if (!rest)
		hook_ended(event, "failed without an exit code");
	else if (killed && hook_after(rest, "\nCommand timed out after "))
		hook_ended(event, "killed at its timeout");
	else
		hook_exited(event, code);
}

const char *claude_task(const json_t *response)
{
	const char *task = hook_text(response, "backgroundTaskId");

	return task ? task : hook_text(response, "taskId");
}

static void shell_response(bw_event *event, const json_t *response)
{
	if (event->background || claude_task(response)) {
		event->result = BW_RESULT_RUNNING;
		if (json_object_get(response, "timedOutAfterMs"))
			event->detail = "moved to the background at its timeout";
	} else if (json_is_true(json_object_get(response, "interrupted"))) {
		hook_ended(event, "interrupted");
	} else if (json_is_object(response)) {
		/*
		 * Exit 1 is reported as a success, with this note, when the line ends in grep, diff or test.
		 */
		hook_exited(event, hook_text(response, "returnCodeInterpretation") ? 1 : 0);
	}
}

void claude_result(bw_event *event, const json_t *payload, bool failure)
{
	event->output = json_string_value(hook_at(payload, failure ? "error" : "tool_response.stdout"));
	if (json_is_true(json_object_get(payload, "is_interrupt")))
		hook_ended(event, "interrupted");
	else if (event->tool != BW_TOOL_SHELL)
		hook_exited(event, failure ? 1 : 0);
	else if (failure)
		shell_failure(event, json_string_value(json_object_get(payload, "error")));
	else
		shell_response(event, json_object_get(payload, "tool_response"));
}
