/*
 * What the transcript proves about a call whose end no hook reported. A call that was refused and one
 * that was interrupted while it ran fire the same hooks; only their records differ.
 */
#include "claude.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

struct search {
	const char *call;
	char task[128];  /* Set once the call is known to have gone to the background. */
	char agent[128]; /* The subagent that sent it there, if one did. */
	bw_result result;
	int exit_code;
};

static bool settled(const struct search *search)
{
	return search->result != BW_RESULT_UNKNOWN && search->result != BW_RESULT_RUNNING;
}

/* toolDenialKind and the words "was rejected" are no proof: an interrupted command gets both. */
static bool refused(const json_t *record)
{
	return hook_is(json_object_get(record, "permissionDecision"), "decision", "reject") ||
	       json_is_true(json_object_get(record, "toolDenialBeforeRun"));
}

/* A subagent's record keeps only the words that the model was given, not the response. */
static const char *announced_task(const char *text)
{
	static const struct {
		const char *start, *before_id;
	} forms[] = {
		{ "Command running in background ", "ID: " },
		{ "Command was manually backgrounded ", "ID: " },
		{ "Command did not complete within ", "ID: " },
		{ "Monitor started ", "(task " },
	};

	for (size_t i = 0; i < sizeof(forms) / sizeof(*forms); i++) {
		const char *rest = hook_after(text, forms[i].start), *mark = forms[i].before_id;
		if (rest)
			return hook_after(strstr(rest, mark), mark);
	}
	return NULL;
}

static void keep_id(char *into, size_t size, const char *id)
{
	snprintf(into, size, "%.*s", id ? (int)strcspn(id, ".,) \n") : 0, id ? id : "");
}

/* Of a command that failed, or 0. From 128 on it may be the host's doing, at a timeout or an interrupt. */
static int own_exit_code(const json_t *block)
{
	int code = 0;

	return claude_failure_code(&code, hook_text(block, "content")) && code < 128 ? code : 0;
}

static void read_result(struct search *search, const json_t *record, const json_t *block)
{
	const json_t *response = json_object_get(record, "toolUseResult");
	const char *task = response ? claude_task(response) : announced_task(hook_text(block, "content"));

	if (refused(record)) {
		search->result = BW_RESULT_NOT_RUN;
	} else if (task) {
		keep_id(search->task, sizeof(search->task), task);
		keep_id(search->agent, sizeof(search->agent), hook_text(record, "agentId"));
		/* A quick task's notice can be written first. */
		if (!settled(search))
			search->result = BW_RESULT_RUNNING;
	} else if (response || json_is_true(json_object_get(block, "is_error"))) {
		int code = json_is_true(json_object_get(block, "is_error")) ? own_exit_code(block) : 0;

		search->result = code ? BW_RESULT_EXITED : BW_RESULT_ENDED;
		search->exit_code = code;
	}
}

/* Anyone can type or print a notice; the host marks its own. */
static void read_notices(struct search *search, const json_t *holder, const json_t *text)
{
	struct claude_notice notice;

	if (!hook_is(json_object_get(holder, "origin"), "kind", "task-notification"))
		return;
	for (const char *at = json_string_value(text); (at = claude_notice(&notice, at));) {
		bool ours = strcmp(notice.call, search->call) == 0 ||
		            (*search->task && strcmp(notice.task, search->task) == 0);
		if (ours && notice.result != BW_RESULT_UNKNOWN) {
			search->result = notice.result;
			search->exit_code = notice.exit_code;
		}
	}
}

/* Whether this is the result of a TaskStop, or of the foreground subagent whose tasks die with it. */
static bool ends_task(const struct search *search, const json_t *record, const json_t *block)
{
	const json_t *response = json_object_get(record, "toolUseResult");
	const char *stopped = response ? hook_text(response, "message")
	                               : hook_after(hook_text(block, "content"), "{\"message\":\"");

	return hook_after(hook_after(hook_after(stopped, "Successfully stopped task: "), search->task),
	                  " ") ||
	       (hook_is(response, "agentId", search->agent) && hook_is(response, "status", "completed"));
}

static void visit(const json_t *record, void *arg)
{
	struct search *search = arg;
	const json_t *attachment = json_object_get(record, "attachment");
	const json_t *content = json_object_get(json_object_get(record, "message"), "content"), *block;
	size_t i;

	/* A notice that arrives in the middle of a turn is an attachment; otherwise it is a prompt. */
	read_notices(search, attachment, json_object_get(attachment, "prompt"));
	if (!hook_is(record, "type", "user"))
		return;
	read_notices(search, record, content);
	json_array_foreach(content, i, block) {
		if (!hook_is(block, "type", "tool_result"))
			continue;
		if (hook_is(block, "tool_use_id", search->call))
			read_result(search, record, block);
		else if (search->result == BW_RESULT_RUNNING && ends_task(search, record, block))
			search->result = BW_RESULT_ENDED;
	}
}

int claude_stem(const char *path)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	return dot && strcmp(dot, ".jsonl") == 0 ? (int)(dot - path) : 0;
}

/* Beside SESSION.jsonl, each subagent writes SESSION/subagents/agent-ID.jsonl. */
static void scan_session(struct search *search, const char *transcript, const char *needle)
{
	char folder[PATH_MAX], path[2 * PATH_MAX];

	hook_scan(transcript, needle, visit, search);
	if (settled(search) || claude_stem(transcript) == 0)
		return;
	snprintf(folder, sizeof(folder), "%.*s/subagents", claude_stem(transcript), transcript);
	DIR *dir = opendir(folder);
	if (!dir)
		return;
	for (const struct dirent *entry; !settled(search) && (entry = readdir(dir));) {
		snprintf(path, sizeof(path), "%s/%s", folder, entry->d_name);
		if (claude_stem(entry->d_name) > 0)
			hook_scan(path, needle, visit, search);
	}
	closedir(dir);
}

bw_result claude_recall(int *exit_code, const char *call, const char *transcript, void *arg)
{
	struct search search = { .call = call };

	(void)arg;
	if (!call || !*call || !transcript)
		return BW_RESULT_UNKNOWN;
	scan_session(&search, transcript, call);
	/* TaskStop and a monitor's expiry name only the task. */
	if (search.result == BW_RESULT_RUNNING && *search.task)
		scan_session(&search, transcript, search.task);
	if (search.result == BW_RESULT_RUNNING && *search.agent)
		scan_session(&search, transcript, search.agent);
	*exit_code = search.exit_code;
	return search.result;
}
