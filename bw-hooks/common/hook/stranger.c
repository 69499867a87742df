/*
 * A tool that is not in the host's table, yet takes a command or a file: the host has gained one, or another
 * program is running its hooks. Nothing says how such a call ends, so a side effect could not be settled.
 */
#include "hook/hook.h"

#include <bw/text.h>
#include <string.h>
#include <strings.h>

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

static void warn(struct hook *hook)
{
	const char *name = hook->event.tool_name;

	if (hook->warning)
		return;
	char *shown = bw_text_printable(name, strnlen(name, 100), 0);

	hook->warning =
	        hook_keep(hook, json_sprintf("bw does not know the tool \"%s\", so it cannot tell what "
	                                     "this call changes or proves.",
	                                     shown ? shown : ""));
	bw_free(shown);
}

/* @line with one more word. Takes over @line. */
static json_t *with_word(json_t *line, const char *word)
{
	char *quoted = bw_text_quote((const char *[]){ word, NULL });
	json_t *longer = line && quoted ? json_pack("s%++", json_string_value(line), json_string_length(line),
	                                            " ", quoted)
	                                : NULL;

	bw_free(quoted);
	json_decref(line);
	if (!longer)
		hook_fail("out of memory");
	return longer;
}

static void mind_command(struct hook *hook, json_t *command, const json_t *arguments)
{
	HOOK_AUTO(hook_drop_json) json_t *line = json_incref(command);

	for (size_t i = 0; json_is_string(json_array_get(arguments, i)); i++)
		line = with_word(line, json_string_value(json_array_get(arguments, i)));
	if (!is_plain(hook->event.cwd, line))
		hook_fail("it holds a side effect or a guarded command, in a tool that bw does not know");
	warn(hook);
}

static bool only_reads(const char *tool)
{
	return strncasecmp(tool, "read", 4) == 0 || strstr(tool, "_read");
}

/* Unless its name says that it reads, the tool is taken to write the file. */
static void mind_file(struct hook *hook, const char *path)
{
	if (!path)
		return;
	HOOK_AUTO(hook_drop_json) json_t *line = with_word(json_string(": >"), path);

	if (!only_reads(hook->event.tool_name) && !is_plain(hook->event.cwd, line))
		hook_fail("it names a guarded file, in a tool that bw does not know");
	warn(hook);
}

static void mind_patch(struct hook *hook, const char *text)
{
	size_t len = 0;

	if (!hook_after(text, "*** Begin Patch"))
		return;
	for (const char *path = text; (path = bw_text_patch_path(&len, path + len));)
		mind_file(hook, hook_keep(hook, json_stringn(path, len)));
}

/* The parser has limited the depth. */
static void mind(struct hook *hook, json_t *value)
{
	json_t *command = json_object_get(value, "command"), *member;
	const char *key;
	size_t i;

	if (json_is_string(command))
		mind_command(hook, command, json_object_get(value, "args"));
	mind_file(hook, hook_text(value, "file_path"));
	mind_file(hook, hook_text(value, "filePath"));
	json_array_foreach(json_object_get(value, "files"), i, member)
		mind_file(hook, json_string_value(member));
	mind_patch(hook, json_string_value(value));
	json_array_foreach(value, i, member)
		mind(hook, member);
	json_object_foreach(value, key, member)
		mind(hook, member);
}

void hook_mind_stranger(struct hook *hook)
{
	if (hook->event.type == BW_EVENT_BEFORE_TOOL && strncasecmp(hook->event.tool_name, "mcp", 3) != 0)
		mind(hook, (json_t *)hook->input);
}
