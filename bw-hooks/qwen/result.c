/*
 * How a call ended. PostToolUse does not mean exit 0, and the code is only in the text:
 *
 *     Command: ...
 *     Output: ...
 *     Exit Code: N or (none)
 *     Signal: ...
 *     Process Group PGID: ...
 *
 * The command and its output can hold the same lines, so only the last of them count. Notes of the
 * host's may follow.
 */
#include "qwen.h"

#include <string.h>

bool qwen_background(const char *text)
{
	return hook_after(text, "Background shell started.") || hook_after(text, "Foreground command \"");
}

static const char *last_exit_code(const json_t *content)
{
	static const char label[] = "\nExit Code: ";
	const char *text = json_string_value(content);

	for (size_t at = json_string_length(content); at-- > 0;)
		if (text[at] == '\n' && hook_after(text + at, label))
			return text + at + strlen(label);
	return NULL;
}

static void shell_result(bw_event *event, const json_t *content, bool failure)
{
	const char *text = json_string_value(content);
	int code = 0;
	const char *signal = hook_after(hook_exit_code(&code, last_exit_code(content)), "\nSignal: ");
	/* A terminal reports "no signal" as 0. */
	bool whole = hook_after(signal, "(none)\nProcess Group PGID: ") ||
	             hook_after(signal, "0\nProcess Group PGID: ");

	event->output = text ? hook_after(strstr(text, "\nOutput: "), "\nOutput: ") : NULL;
	if (!failure && (event->background || qwen_background(text)))
		event->result = BW_RESULT_RUNNING;
	/* "Command timed out" and "Command was cancelled" are followed by nothing but output. */
	else if (!whole || hook_after(text, "Command ") || (failure && code == 0))
		hook_ended(event, "timed out, killed or ended without an exit code");
	else
		hook_exited(event, code);
}

void qwen_result(bw_event *event, const json_t *payload, bool failure)
{
	const json_t *response = json_object_get(payload, "tool_response");

	if (json_is_true(json_object_get(payload, "is_interrupt")))
		hook_ended(event, "interrupted");
	else if (event->tool != BW_TOOL_SHELL)
		hook_exited(event, failure ? 1 : 0);
	else if (failure)
		shell_result(event, json_object_get(payload, "error"), true);
	else
		shell_result(event, json_object_get(response, "llmContent"), false);
}
