/* A tool call: what it is, by the host's table, and how it ended. */
#include "hook/hook.h"

#include <bw/text.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

/* Whether the line could run as far as the gate is concerned, with nothing to record. */
static bool is_plain(const char *dir, const json_t *line)
{
	bw_verdict *verdict;
	int code = bw_gate_explain(&verdict, dir, json_string_value(line), json_string_length(line), NULL);

	if (code != 0)
		return code == BW_ENOREPO;
	HOOK_AUTO(hook_drop_json)
	json_t *reading = json_loads(bw_verdict_json(verdict), JSON_ALLOW_NUL, NULL);
	bool plain = reading && bw_verdict_decision(verdict) == BW_ALLOW && !hook_at(reading, "actions.0");

	bw_verdict_free(verdict);
	return plain;
}

/*
 * A tool that is not in the host's table, yet takes a command or a file: the host has gained one, or another
 * program is running its hooks. Nothing says how such a call ends, so a side effect could not be settled.
 */
static void mind_stranger(struct hook *hook)
{
	const char *name = hook->event.tool_name;
	const json_t *command = json_object_get(hook->input, "command");

	if (hook->event.type != BW_EVENT_BEFORE_TOOL || strncasecmp(name, "mcp", 3) == 0 ||
	    !(json_is_string(command) || hook_text(hook->input, "file_path") ||
	      hook_text(hook->input, "filePath")))
		return;
	if (json_is_string(command) && !is_plain(hook->event.cwd, command))
		hook_fail("it holds a side effect or a guarded command, in a tool that bw does not know");

	char *shown = bw_text_printable(name, strnlen(name, 100), 0);

	hook->warning =
	        hook_keep(hook, json_sprintf("bw does not know the tool \"%s\", so it cannot tell what "
	                                     "this call changes or proves.",
	                                     shown ? shown : ""));
	bw_free(shown);
}

static void read_other(struct hook *hook)
{
	if (!hook->input)
		return;
	mind_stranger(hook);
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

void hook_name_mcp_tool(struct hook *hook, const char *joint)
{
	const char *name = hook->event.tool_name;

	if (joint)
		hook->event.tool_name =
		        hook_keep(hook, json_sprintf("mcp__%.*s__%s", (int)(joint - name), name, joint + 1));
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
