/* The C player of scenarios.py. It is built against an installed libbw. */
#include <bw/bw.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INDEX(word, ...) index_of(word, (const char *const[]){ __VA_ARGS__, NULL })

enum { MOST_WORDS = 8 };

static bw_repo *repo;
static bw_run *run;
static bw_error *err;

static int index_of(const char *word, const char *const *list)
{
	for (int i = 0; word && list[i]; i++)
		if (!strcmp(word, list[i]))
			return i;
	return -1;
}

static const char *text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static size_t length(const json_t *object, const char *key)
{
	return json_string_length(json_object_get(object, key));
}

static bool flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static const char *const *words(const char **room, const json_t *object, const char *key)
{
	const json_t *list = json_object_get(object, key);

	for (size_t i = 0; i < MOST_WORDS; i++)
		room[i] = json_string_value(json_array_get(list, i));
	if (room[MOST_WORDS - 1])
		abort();
	return list ? room : NULL;
}

#define WORDS(object, key) words((const char *[MOST_WORDS]){ 0 }, object, key)

static json_t *parse(const char *json)
{
	return json_loads(json, JSON_ALLOW_NUL, NULL);
}

static bw_result ending(int *exit_code, const json_t *result)
{
	int named = INDEX(json_string_value(result), "unknown", "running", "ended", "", "not-run");

	*exit_code = (int)json_integer_value(result);
	return json_is_integer(result) ? BW_RESULT_EXITED : named < 0 ? BW_RESULT_UNKNOWN : (bw_result)named;
}

struct memory {
	const json_t *answers;
	json_t *asked;
};

static bw_result recall(int *exit_code, const char *call, const char *transcript, void *arg)
{
	const struct memory *memory = arg;

	json_array_append_new(memory->asked, json_pack("[ss?]", call, transcript));
	return ending(exit_code, json_object_get(memory->answers, call));
}

static json_t *handle(const json_t *step, bw_event_type type)
{
	static const char *const decisions[] = { "deny", "ask", "allow" };
	const json_t *gate = json_object_get(step, "gate"), *call = json_object_get(step, "call"),
	             *sent_back = json_object_get(step, "sentBack");
	struct memory memory = { json_object_get(gate, "recall"), json_array() };
	char *input = json_dumps(json_object_get(call, "input"), 0);
	bw_event event = {
		.size = sizeof(event),
		.type = type,
		.cannot_ask = flag(gate, "cannotAsk"),
		.host = text(gate, "host"),
		.session = text(gate, "session"),
		.agent = text(gate, "agent"),
		.agent_type = text(gate, "agentType"),
		.cwd = text(text(call, "cwd") ? call : gate, "cwd"),
		.session_dir = text(gate, "sessionDir"),
		.transcript = text(gate, "transcript"),
		.source = text(step, "source"),
		.model = text(gate, "model"),
		.tool = call ? (bw_tool)INDEX(text(call, "tool"), "other", "shell", "edit", "read")
		             : BW_TOOL_OTHER,
		.tool_name = text(call, "name"),
		.call = text(call, "id"),
		.command = text(call, "command"),
		.command_len = length(call, "command"),
		.paths = WORDS(call, "paths"),
		.input = input,
		.guarded = WORDS(gate, "guarded"),
		.detail = text(step, type == BW_EVENT_AGENT_STOP ? "summary" : "detail"),
		.recall = memory.answers ? recall : NULL,
		.recall_arg = &memory,
		.recall_key = text(call, "recallKey"),
		.effort = text(gate, "effort"),
		.hand_off = text(step, "handOff"),
		.tokens = json_integer_value(json_object_get(step, "tokens")),
	};
	bw_verdict *verdict;
	json_t *answer = NULL;

	event.result = ending(&event.exit_code, json_object_get(step, "result"));
	if (flag(step, "aborted"))
		event.result = BW_RESULT_ENDED;
	if (sent_back)
		event.turn = json_is_true(sent_back) ? BW_TURN_SENT_BACK : BW_TURN_FIRST;
	if (!bw_gate_handle(&verdict, &event, &err))
		answer = json_pack("{ss ss? ss? ss? sO}", "decision", decisions[bw_verdict_decision(verdict)],
		                   "reason", bw_verdict_reason(verdict), "context",
		                   bw_verdict_context(verdict), "notice", bw_verdict_notice(verdict),
		                   "recalled", memory.asked);
	bw_verdict_free(verdict);
	json_decref(memory.asked);
	free(input);
	return answer;
}

static json_t *explain(const json_t *step)
{
	bw_verdict *verdict;

	if (bw_gate_explain(&verdict, text(step, "cwd") ? text(step, "cwd") : ".", text(step, "command"),
	                    length(step, "command"), &err))
		return NULL;
	json_t *answer = parse(bw_verdict_json(verdict));

	bw_verdict_free(verdict);
	return answer;
}

static json_t *policy(const json_t *step)
{
	bw_policy *read;

	if (text(step, "text") ? bw_policy_parse(&read, text(step, "text"), length(step, "text"), &err)
	                       : bw_policy_open(&read, repo, &err))
		return NULL;
	json_t *answer = parse(bw_policy_json(read));

	bw_policy_free(read);
	return answer;
}

static json_t *evidence(const json_t *step)
{
	bw_evidence *judged;

	if (bw_evidence_open_at(&judged, repo, WORDS(step, "kinds"), text(step, "revision"), &err))
		return NULL;
	json_t *answer = parse(bw_evidence_json(judged));

	bw_evidence_free(judged);
	return answer;
}

static json_t *begin_run(const json_t *step)
{
	bw_run_free(run);
	if (bw_run_begin(&run, repo, text(step, "kind"), WORDS(step, "argv"), text(step, "cwd"), &err))
		return NULL;
	json_t *argv = json_array();

	for (const char *const *word = bw_run_argv(run); *word; word++)
		json_array_append_new(argv, json_string(*word));
	return json_pack("{so ss ss ss}", "argv", argv, "cwd", bw_run_dir(run), "command",
	                 bw_run_command(run), "logPath", bw_run_log_path(run));
}

static json_t *end_run(const json_t *step)
{
	static const char *const names[] = {
		"missing", "stale", "failed", "unstable", "unattributed", "fresh"
	};
	const json_t *code = json_object_get(step, "exitCode");
	bw_evidence_status status;

	if (bw_run_end(&status, run, json_is_null(code) ? -1 : (int)json_integer_value(code), &err))
		return NULL;
	return json_string(names[status]);
}

/* Takes over @p whole. */
static json_t *part(json_t *whole, json_t *wanted)
{
	json_incref(wanted);
	json_decref(whole);
	return wanted;
}

static json_t *effects(const json_t *step)
{
	const char *id = text(step, "id");
	bw_outcome outcome =
	        (bw_outcome)INDEX(text(step, "outcome"), "unknown", "pending", "failed", "success");
	bw_effects *list;

	if (text(step, "outcome"))
		bw_effects_settle(&list, repo, id, outcome, text(step, "note"), &err);
	else if (id)
		bw_effects_again(&list, repo, id, &err);
	else if (INDEX(text(step, "do"), "reconcile") == 0)
		bw_effects_reconcile(&list, repo, &err);
	else
		bw_effects_open(&list, repo, &err);
	json_t *answer = list ? parse(bw_effects_json(list)) : NULL;

	bw_effects_free(list);
	return id ? part(answer, json_array_get(answer, 0)) : answer;
}

static json_t *approvals(const json_t *step)
{
	const char *id = text(step, "id");
	char *json;

	if (id ? bw_effects_approve(&json, repo, id, &err) : bw_repo_status(&json, repo, &err))
		return NULL;
	json_t *answer = parse(json);

	bw_free(json);
	return id ? answer : part(answer, json_object_get(answer, "approvals"));
}

static json_t *perform(const json_t *step)
{
	static const struct {
		const char *name;
		json_t *(*call)(const json_t *step);
	} calls[] = { { "explain", explain },   { "policy", policy },       { "parsePolicy", policy },
		      { "evidence", evidence }, { "beginRun", begin_run },  { "endRun", end_run },
		      { "effects", effects },   { "reconcile", effects },   { "settle", effects },
		      { "again", effects },     { "approvals", approvals }, { "approve", approvals } };

	for (size_t i = 0; i < sizeof(calls) / sizeof(*calls); i++)
		if (INDEX(text(step, "do"), calls[i].name) == 0)
			return calls[i].call(step);
	return handle(step,
	              (bw_event_type)INDEX(text(step, "do"), "", "sessionStart", "prompt", "beforeTool",
	                                   "afterTool", "stop", "agentStart", "agentStop", "sessionEnd"));
}

int main(void)
{
	static const char *const codes[] = { "",           "BW_ENOMEM",    "BW_EINVAL",
		                             "BW_ENOREPO", "BW_EPOLICY",   "BW_ELEDGER",
		                             "BW_EIO",     "BW_EPROGRAM",  "BW_ETIMEOUT",
		                             "BW_ELIMIT",  "BW_ENOTFOUND", "BW_EEXISTS",
		                             "BW_EREFUSED" };
	json_t *step;

	if (bw_repo_open(&repo, ".", NULL))
		return 1;
	while ((step = json_loadf(stdin, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL))) {
		json_t *answer = perform(step);

		if (err)
			answer = json_pack("{ss ss}", "error", codes[-bw_error_code(err)], "message",
			                   bw_error_message(err));
		json_dumpf(answer, stdout, JSON_ENCODE_ANY);
		puts("");
		fflush(stdout);
		bw_error_free(err);
		err = NULL;
		json_decref(answer);
		json_decref(step);
	}
	bw_run_free(run);
	bw_repo_free(repo);
	return 0;
}
