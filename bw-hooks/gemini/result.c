/*
 * How a call ended. The shell tool reports only text, in which the bracketed lines are left out when
 * there is nothing to say:
 *
 *     Output: ...
 *     [Exit Code: N]
 *     [Signal: N]
 *     [Background PIDs: ...]
 *     Process Group PGID: N
 *
 * So a last line of output can look like the host's own. The copy of the output that is meant for the
 * screen tells them apart.
 */
#include "gemini.h"

#include <stdlib.h>
#include <string.h>

static const char *unwrap(const char *text)
{
	const char *inner = hook_after(text, "<untrusted_context>\n");

	return inner ? inner : text;
}

long gemini_background(const char *text)
{
	const char *pid = hook_after(unwrap(text), "Command moved to background (PID: ");

	if (!pid)
		pid = hook_after(unwrap(text), "Command is running in background. PID: ");
	return pid ? strtol(pid, NULL, 10) : 0;
}

/* If the line before *@end starts with @label, step back over it and return its value. */
static const char *take_line(const char *start, const char **end, const char *label)
{
	const char *line = *end;

	while (line > start && line[-1] != '\n')
		line--;
	const char *value = line > start ? hook_after(line, label) : NULL;
	if (value)
		*end = line - 1;
	return value;
}

/* In a terminal, the display is rows of styled cells. Whether its last words could pass for the host's. */
static bool ends_like_the_host(const json_t *display)
{
	for (size_t row = json_array_size(display); row-- > 0;) {
		const char *text = hook_text(json_array_get(json_array_get(display, row), 0), "text");

		if (text && text[strspn(text, " ")])
			return hook_after(text, "Exit Code: ");
	}
	return false;
}

static void shell_result(bw_event *event, const json_t *response)
{
	const json_t *content = json_object_get(response, "llmContent");
	const json_t *display = json_object_get(response, "returnDisplay");
	const char *text = json_string_value(content);
	const char *start = hook_after(unwrap(text), "Output: ");
	int code = 0;

	if (event->background || gemini_background(text)) {
		event->result = BW_RESULT_RUNNING;
		return;
	}
	hook_ended(event, "cancelled, or ended without an exit code");
	if (!start || json_object_get(response, "error"))
		return;

	event->output = start;

	const char *end = text + json_string_length(content);
	size_t shown = json_string_length(display);

	if (shown && shown < (size_t)(end - start) && memcmp(start, json_string_value(display), shown) == 0)
		start += shown;
	take_line(start, &end, "</untrusted_context>");
	if (!take_line(start, &end, "Process Group PGID: "))
		return;
	take_line(start, &end, "Background PIDs: ");
	if (take_line(start, &end, "Signal: "))
		return;

	const char *stated = take_line(start, &end, "Exit Code: ");

	/* The host never states a code of 0. */
	if (!stated || (hook_exit_code(&code, stated) && code != 0 && !ends_like_the_host(display)))
		hook_exited(event, code);
}

void gemini_result(bw_event *event, const json_t *response)
{
	if (event->tool == BW_TOOL_SHELL)
		shell_result(event, response);
	else if (json_is_object(response))
		hook_exited(event, json_object_get(response, "error") ? 1 : 0);
}
