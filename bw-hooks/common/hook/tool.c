/* A tool call: what it is, by the host's table, and how it ended. */
#include "hook/hook.h"

#include <bw/text.h>
#include <stdlib.h>
#include <string.h>

const char *hook_keep(struct hook *hook, json_t *text)
{
	if (json_array_append_new(hook->kept, text) != 0)
		hook_fail("out of memory");
	return json_string_value(text);
}

const char *hook_resolve(struct hook *hook, const char *path)
{
	return *path == '/' ? path : hook_keep(hook, json_sprintf("%s/%s", hook->event.cwd, path));
}

void hook_writes(struct hook *hook, const char *path)
{
	if (hook->path_count + 1 >= hook->path_room) {
		hook->path_room = 2 * hook->path_room + 4;
		const char **grown = realloc(hook->paths, hook->path_room * sizeof(*grown));
		if (!grown)
			hook_fail("out of memory");
		hook->event.paths = hook->paths = grown;
	}
	hook->paths[hook->path_count++] = path;
	hook->paths[hook->path_count] = NULL;
	hook->event.tool = BW_TOOL_EDIT;
}

void hook_writes_from_home(struct hook *hook, const char *path)
{
	const char *home = getenv("HOME");
	bool at_home = home && hook_after(path, "~/");

	hook_writes(hook, at_home ? hook_keep(hook, json_sprintf("%s%s", home, path + 1)) : path);
}

void hook_read_patch(struct hook *hook, const char *patch)
{
	size_t len = 0;

	for (const char *path = patch; (path = bw_text_patch_path(&len, path + len));)
		hook_writes(hook, hook_keep(hook, json_stringn(path, len)));
	if (!hook->event.paths)
		hook_fail("the patch has no Add File, Update File or Delete File line");
}

static void read_shell(struct hook *hook, const struct hook_tool *tool)
{
	const json_t *command = json_object_get(hook->input, tool->key);
	bw_event *event = &hook->event;

	if (!json_is_string(command))
		hook_fail("the payload has no command");
	event->tool = BW_TOOL_SHELL;
	event->command = json_string_value(command);
	event->command_len = json_string_length(command);
	event->background = tool->watches || json_is_true(json_object_get(hook->input, tool->background));
	if (hook_text(hook->input, tool->dir))
		event->cwd = hook_resolve(hook, hook_text(hook->input, tool->dir));
}

static void read_other(struct hook *hook)
{
	if (!hook->input)
		return;
	hook_mind_stranger(hook);
	/* Sorted, because the same arguments in another order are the same action. */
	char *arguments = json_dumps(hook->input, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);

	hook->event.input = hook_keep(hook, json_string_nocheck(arguments));
	free(arguments);
}

static bool listed(const char *const *names, const json_t *payload)
{
	while (*names && !hook_is(payload, "tool_name", *names))
		names++;
	return *names;
}

void hook_read_tool(struct hook *hook, const struct hook_host *host)
{
	const struct hook_tool *tool = host->tools;

	hook->input = json_object_get(hook->payload, "tool_input");
	while (tool->name && !hook_is(hook->payload, "tool_name", tool->name))
		tool++;
	if (listed(host->readers, hook->payload))
		hook->event.tool = BW_TOOL_READ;
	/* A watching tool may watch something other than a command. */
	else if (!tool->name || (tool->watches && !json_object_get(hook->input, tool->key)))
		read_other(hook);
	else if (tool->kind == BW_TOOL_SHELL)
		read_shell(hook, tool);
	else if (hook_text(hook->input, tool->key))
		(tool->read ? tool->read : hook_writes)(hook, hook_text(hook->input, tool->key));
	else
		hook_fail("the payload has no usable file path");
}

json_t *hook_mcp_name(const char *name, char joint)
{
	const char *at = strchr(name, joint);

	if (at != strrchr(name, joint))
		return json_sprintf("mcp_%s", name);
	return json_sprintf("mcp__%.*s__%s", (int)(at - name), name, at + 1);
}

void hook_exited(bw_event *event, int code)
{
	event->result = BW_RESULT_EXITED;
	event->exit_code = code;
}

void hook_ended(bw_event *event, const char *detail)
{
	event->result = BW_RESULT_ENDED;
	event->detail = detail;
}
