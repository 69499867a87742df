/*
 * How a shell call ended. Every exit code arrives as a success, and only the last line of the text tells it:
 *
 *     <shellId: 1 completed with exit code 3>
 *
 * The host always adds a line of its own, so a command's output cannot pass for it.
 */
#include "copilot.h"

#include <string.h>

static const char *past_id(const char *id)
{
	return id ? id + strcspn(id, " >") : NULL;
}

const char *copilot_shell_result(bw_event *event, const json_t *text)
{
	const char *start = json_string_value(text), *line = start ? start + json_string_length(text) : NULL,
	           *id;
	int code;

	event->output = start;
	while (line != start && line[-1] != '\n')
		line--;
	if ((id = hook_after(line, "<shellId: ")) &&
	    hook_after(hook_exit_code(&code, hook_after(past_id(id), " completed with exit code ")), ">"))
		hook_exited(event, code);
	else if ((id = hook_after(line, "<command with id: ")) && hook_after(past_id(id), " stopped>"))
		hook_ended(event, "stopped");
	else if ((id = hook_after(line, "<command with shellId: ")) ||
	         (id = hook_after(line, "<command started in background with shellId: ")) ||
	         (id = hook_after(line, "<command started in detached background with shellId: ")))
		event->result = BW_RESULT_RUNNING;
	return id;
}

bool copilot_refused(const char *error)
{
	return hook_after(error, "Command not executed.");
}
