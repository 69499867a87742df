#include "mcp/server.h"

#include "command.h"
#include "mcp/tools.h"
#include "output.h"

#include <string.h>

#define EACH_PARAMETER(each, tool)                                                                           \
	for (const struct parameter *each = (tool)->parameters; (each)->name; (each)++)

/* The newest first. */
static const char *const versions[] = { "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05" };

static json_t *initialize(const json_t *params)
{
	const char *version = versions[0];

	for (size_t i = 0; i < COUNT(versions); i++)
		version = text_is(params, "protocolVersion", versions[i]) ? versions[i] : version;
	return json_pack("{s:s, s:{s:{}}, s:{s:s, s:s}}", "protocolVersion", version, "capabilities", "tools",
	                 "serverInfo", "name", "bw", "version", bw_version());
}

static json_t *schema_of(const struct tool *tool)
{
	json_t *properties = json_object(), *required = json_array();

	EACH_PARAMETER(each, tool)
	{
		json_t *items = each->kind == A_TEXT ? NULL
		                                     : json_pack("{s:s}", "type",
		                                                 each->kind == TEXTS ? "string" : "object");

		json_object_set_new(properties, each->name,
		                    json_pack("{s:s, s:o*, s:s}", "type", items ? "array" : "string", "items",
		                              items, "description", each->about));
		if (each->required)
			json_array_append_new(required, json_string(each->name));
	}
	return json_pack("{s:s, s:o, s:o, s:b}", "type", "object", "properties", properties, "required",
	                 required, "additionalProperties", false);
}

static json_t *list_tools(void)
{
	json_t *list = json_array();

	for (const struct tool *tool = tools; tool->name; tool++)
		json_array_append_new(list,
		                      json_pack("{s:s, s:s, s:o, s:{s:b, s:b, s:b}}", "name", tool->name,
		                                "description", tool->about, "inputSchema", schema_of(tool),
		                                "annotations", "readOnlyHint", tool->only_reads,
		                                "destructiveHint", false, "openWorldHint", false));
	return json_pack("{s:o}", "tools", list);
}

/* C would see only the part before a NUL. */
static bool is_text(const json_t *value)
{
	return json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value);
}

static bool fits(const json_t *value, const struct parameter *parameter)
{
	if (parameter->kind == A_TEXT)
		return is_text(value);
	EACH_JSON(item, value)
		if (parameter->kind == TEXTS ? !is_text(item) : !json_is_object(item))
			return false;
	return json_is_array(value);
}

/* What is wrong with the arguments, to release with free(), or NULL. */
static char *misfit(const struct tool *tool, json_t *arguments)
{
	static const char *const kinds[] = { [A_TEXT] = "a string with no NUL",
		                             [TEXTS] = "an array of strings",
		                             [OBJECTS] = "an array of objects" };
	json_auto_t *unknown = arguments ? json_copy(arguments) : NULL;

	if (arguments && !json_is_object(arguments))
		return text_format("the arguments must be an object");
	EACH_PARAMETER(each, tool)
	{
		const json_t *value = member(arguments, each->name);

		if (value ? !fits(value, each) : each->required)
			return text_format("%s needs \"%s\" to be %s", tool->name, each->name,
			                   kinds[each->kind]);
		json_object_del(unknown, each->name);
	}
	const char *extra = json_object_iter_key(json_object_iter(unknown));

	return extra ? text_format("%s takes no \"%s\"", tool->name, extra) : NULL;
}

/* A refusal is a result, not a protocol error, so that the model reads the way forward. */
static json_t *result(const char *text, bool refused)
{
	return json_pack("{s:[{s:s, s:o}], s:o*, s:b}", "content", "type", "text", "text", json_text(text),
	                 "structuredContent", refused ? NULL : document(text), "isError", refused);
}

static json_t *run_tool(const struct tool *tool, json_t *arguments)
{
	AUTO(free_text) char *fault = misfit(tool, arguments);
	struct tool_call call = { .arguments = arguments };
	const char *dir = member(arguments, "directory") ? text_at(arguments, "directory") : ".";

	if (fault)
		return result(fault, true);
	if (tool->repo != NO_REPO)
		bw_repo_open(&call.repo, dir, tool->repo == NEEDS_REPO ? &call.reply.err : NULL);
	if (call.repo || tool->repo != NEEDS_REPO)
		tool->run(&call);

	json_t *answer = result(call.reply.json ? call.reply.json : bw_error_message(call.reply.err),
	                        !call.reply.json);

	bw_free(call.reply.json);
	bw_error_free(call.reply.err);
	bw_repo_free(call.repo);
	return answer;
}

json_t *mcp_error(json_t *id, int code, const char *why)
{
	return must(json_pack("{s:s, s:O?, s:{s:i, s:s}}", "jsonrpc", "2.0", "id", id, "error", "code", code,
	                      "message", why));
}

static json_t *success(json_t *id, json_t *outcome)
{
	return must(json_pack("{s:s, s:O, s:o}", "jsonrpc", "2.0", "id", id, "result", outcome));
}

static json_t *answer_one(const json_t *message)
{
	json_t *id = member(message, "id"), *params = member(message, "params");
	bool asks = json_is_string(member(message, "method"));

	/* A notification takes no answer, and neither does an answer. */
	if (asks ? !id : member(message, "result") || member(message, "error"))
		return NULL;
	if (!asks || !text_is(message, "jsonrpc", "2.0"))
		return mcp_error(id, RPC_BAD_REQUEST, "this is not a JSON-RPC 2.0 request");
	if (text_is(message, "method", "initialize"))
		return success(id, initialize(params));
	if (text_is(message, "method", "ping"))
		return success(id, json_object());
	if (text_is(message, "method", "tools/list"))
		return success(id, list_tools());
	if (!text_is(message, "method", "tools/call"))
		return mcp_error(id, RPC_NO_METHOD, "this server has only tools");
	for (const struct tool *tool = tools; tool->name; tool++)
		if (text_is(params, "name", tool->name))
			return success(id, run_tool(tool, member(params, "arguments")));
	return mcp_error(id, RPC_BAD_PARAMS, "there is no such tool; tools/list names them");
}

json_t *mcp_answer(const json_t *message)
{
	if (!json_array_size(message))
		return answer_one(message);

	json_auto_t *answers = must(json_array());

	EACH_JSON(each, message)
		json_array_append_new(answers, answer_one(each));
	return json_array_size(answers) ? json_incref(answers) : NULL;
}
