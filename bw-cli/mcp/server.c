#include "mcp/server.h"

#include "command.h"
#include "mcp/tools.h"
#include "output.h"

#define META(key) "io.modelcontextprotocol/" key

/* The newest first. That one has no handshake: each request names it. */
static const char *const versions[] = { "2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26",
	                                "2024-11-05" };

enum { RPC_BAD_VERSION = -32022, CACHED_MS = 3600000 };

static json_t *server_info(scope *s)
{
	return js_object(s, "name:s version:s", "bw", bw_version());
}

static json_t *capabilities(scope *s)
{
	return js_object(s, "tools:o", js_object(s, ""));
}

static strs known_versions(scope *s)
{
	strs known = { 0 };

	EACH_ROW(version, versions)
		PUSH(s, known, *version);
	return known;
}

static json_t *initialize(scope *s, const json_t *params)
{
	const char *version = versions[1];

	for (size_t i = 1; i < COUNT(versions); i++)
		version = text_is(params, "protocolVersion", versions[i]) ? versions[i] : version;
	return js_object(s, "protocolVersion:s capabilities:o serverInfo:o", version, capabilities(s),
	                 server_info(s));
}

static json_t *schema_of(scope *s, const struct tool *tool)
{
	json_t *properties = js_object(s, "");
	strs required = { 0 };

	for (const struct parameter *each = tool->parameters; each->name; each++) {
		json_t *items = each->kind == A_TEXT
		                        ? NULL
		                        : js_object(s, "type:s", each->kind == TEXTS ? "string" : "object");

		js_put(s, properties, each->name,
		       js_object(s, "type:s items:O description:s", items ? "array" : "string", items,
		                 each->about));
		if (each->required)
			PUSH(s, required, each->name);
	}
	return js_object(s, "type:s properties:o required:l additionalProperties:b", "object", properties,
	                 &required, false);
}

static json_t *list_tools(scope *s)
{
	json_t *list = js_array(s);

	for (const struct tool *tool = tools; tool->name; tool++) {
		json_t *hints = js_object(s, "readOnlyHint:b destructiveHint:b openWorldHint:b",
		                          tool->only_reads, false, false);

		js_add(s, list,
		       js_object(s, "name:s description:s inputSchema:o annotations:o", tool->name,
		                 tool->about, schema_of(s, tool), hints));
	}
	return js_object(s, "tools:o", list);
}

/* C would see only the part before a NUL. */
static bool is_text(const json_t *value)
{
	return json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value);
}

static bool has_parameter_type(const json_t *value, const struct parameter *parameter)
{
	if (parameter->kind == A_TEXT)
		return is_text(value);
	EACH_JSON(item, value)
		if (parameter->kind == TEXTS ? !is_text(item) : !json_is_object(item))
			return false;
	return json_is_array(value);
}

/* What is wrong with the arguments, or NULL. */
static const char *argument_fault(scope *s, const struct tool *tool, json_t *arguments)
{
	static const char *const kinds[] = { [A_TEXT] = "a string with no NUL",
		                             [TEXTS] = "an array of strings",
		                             [OBJECTS] = "an array of objects" };
	json_t *unknown = js_copy(s, arguments);

	if (arguments && !json_is_object(arguments))
		return "the arguments must be an object";
	for (const struct parameter *each = tool->parameters; each->name; each++) {
		const json_t *value = member(arguments, each->name);

		if (value ? !has_parameter_type(value, each) : each->required)
			return str_fmt(s, "%s needs \"%s\" to be %s", tool->name, each->name,
			               kinds[each->kind]);
		json_object_del(unknown, each->name);
	}
	const char *extra = json_object_iter_key(json_object_iter(unknown));

	return extra ? str_fmt(s, "%s takes no \"%s\"", tool->name, extra) : NULL;
}

/* A refusal is a result, not a protocol error, so that the model reads the way forward. */
static json_t *tool_result(scope *s, json_t *answer, const char *refusal)
{
	json_t *content = js_array(s);

	js_add(s, content, js_object(s, "type:s text:s", "text", answer ? js_dump(s, answer) : refusal));
	return js_object(s, "content:o structuredContent:O isError:b", content, answer, !answer);
}

static json_t *run_tool(scope *s, const struct tool *tool, json_t *arguments)
{
	const char *refusal = argument_fault(s, tool, arguments);
	struct tool_call call = { .arguments = arguments };
	bw_error *err = NULL;

	if (!refusal && tool->repo != NO_REPO &&
	    bw_repo_open(&call.repo, str_or(js_str(arguments, "directory"), "."), &err) &&
	    tool->repo == NEEDS_REPO)
		refusal = str_copy(s, bw_error_message(err));
	json_t *answer = refusal ? NULL : tool->run(&call);

	bw_error_free(err);
	bw_repo_free(call.repo);
	return tool_result(s, answer, str_or(refusal, failure_message()));
}

json_t *mcp_error(json_t *id, int code, const char *why)
{
	return js_object(command_scope, "jsonrpc:s id:o error:o", "2.0", id,
	                 js_object(command_scope, "code:i message:s", code, why));
}

static json_t *success(json_t *id, json_t *outcome)
{
	return js_object(command_scope, "jsonrpc:s id:o result:o", "2.0", id, outcome);
}

static json_t *answer_tools(scope *s, const json_t *message, json_t *id, const json_t *params)
{
	if (text_is(message, "method", "tools/list"))
		return success(id, list_tools(s));
	if (!text_is(message, "method", "tools/call"))
		return mcp_error(id, RPC_NO_METHOD, "this server has only tools");
	for (const struct tool *tool = tools; tool->name; tool++)
		if (text_is(params, "name", tool->name))
			return success(id, run_tool(s, tool, member(params, "arguments")));
	return mcp_error(id, RPC_BAD_PARAMS, "there is no such tool; tools/list names them");
}

static json_t *answer_without_handshake(scope *s, const json_t *message, json_t *id, const json_t *params)
{
	const json_t *meta = js_get(params, "_meta");
	const char *version = js_str(meta, META("protocolVersion"));
	strs known = known_versions(s);
	json_t *answer;

	if (version && !strs_has(&known, version)) {
		answer = mcp_error(id, RPC_BAD_VERSION, "Unsupported protocol version");
		js_put(s, js_get(answer, "error"), "data",
		       js_object(s, "supported:l requested:s", &known, version));
		return answer;
	}
	if (!version || !json_is_object(js_get(meta, META("clientCapabilities"))))
		return mcp_error(id, RPC_BAD_PARAMS,
		                 "_meta needs " META("protocolVersion") " and " META("clientCapabilities"));
	answer = text_is(message, "method", "server/discover")
	                 ? success(id, js_object(s, "supportedVersions:l capabilities:o", &known,
	                                         capabilities(s)))
	                 : answer_tools(s, message, id, params);

	json_t *result = js_get(answer, "result");

	if (result)
		js_set(s, result, "resultType:s _meta:o", "complete",
		       js_object(s, META("serverInfo") ":o", server_info(s)));
	if (result && !text_is(message, "method", "tools/call"))
		js_set(s, result, "ttlMs:i cacheScope:s", CACHED_MS, "public");
	return answer;
}

static json_t *answer_one(scope *s, const json_t *message)
{
	json_t *id = member(message, "id"), *params = member(message, "params");
	bool asks = json_is_string(member(message, "method"));

	/* A notification takes no answer, and neither does an answer. */
	if (asks ? !id : member(message, "result") || member(message, "error"))
		return NULL;
	if (!asks || !text_is(message, "jsonrpc", "2.0"))
		return mcp_error(id, RPC_BAD_REQUEST, "this is not a JSON-RPC 2.0 request");
	if (text_is(message, "method", "initialize"))
		return success(id, initialize(s, params));
	if (text_is(message, "method", "server/discover") ||
	    js_get(js_get(params, "_meta"), META("protocolVersion")))
		return answer_without_handshake(s, message, id, params);
	if (text_is(message, "method", "ping"))
		return success(id, js_object(s, ""));
	return answer_tools(s, message, id, params);
}

json_t *mcp_answer(const json_t *message)
{
	json_t *answers = js_array(command_scope);

	if (!json_array_size(message))
		return answer_one(command_scope, message);
	EACH_JSON(each, message) {
		json_t *answer = answer_one(command_scope, each);

		if (answer)
			js_add(command_scope, answers, answer);
	}
	return json_array_size(answers) ? answers : NULL;
}
