/* The path that every event takes: read, translate, decide, answer. */
#include "hook/hook.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { READ_SECONDS = 20 };

/* Set the event's type and deadline. False if the host's table does not have it. */
static bool choose(struct hook *hook, const struct hook_host *host, const char *name)
{
	for (const struct hook_event *row = host->events; row->name; row++) {
		if (strcasecmp(row->name, name) != 0)
			continue;
		hook->name = row->name;
		hook->event.type = row->type;
		/* The gate gives up first: unlike the alarm, it can still let harmless work through. */
		hook->event.deadline_ms = row->seconds * 900;
		hook_watch(&hook->event, row->seconds);
		return true;
	}
	return false;
}

bool hook_is_prelude(const char *path)
{
	size_t len = path ? strlen(path) : 0, ending = strlen(BW_WATCH_PRELUDE);

	return len > ending && strcmp(path + len - ending, BW_WATCH_PRELUDE) == 0 && access(path, R_OK) == 0;
}

static void translate_common(bw_event *event, const json_t *payload)
{
	const json_t *sent_back = json_object_get(payload, "stop_hook_active");

	if (json_is_boolean(sent_back))
		event->turn = json_is_true(sent_back) ? BW_TURN_SENT_BACK : BW_TURN_FIRST;
	/* A host hands its environment down to its hooks and its shell alike. */
	event->prelude = hook_is_prelude(getenv("BASH_ENV"));
	event->session = hook_text(payload, "session_id");
	event->agent = hook_text(payload, "agent_id");
	event->agent_type = hook_text(payload, "agent_type");
	event->cwd = hook_text(payload, "cwd");
	event->transcript = hook_text(payload, "transcript_path");
	event->source = hook_text(payload, event->type == BW_EVENT_SESSION_END ? "reason" : "source");
	event->model = hook_text(payload, "model");
	event->effort = hook_text(json_object_get(payload, "effort"), "level");
	if (event->type == BW_EVENT_AGENT_STOP)
		event->detail = json_string_value(json_object_get(payload, "last_assistant_message"));
	event->tool_name = hook_text(payload, "tool_name");
	event->call = hook_text(payload, "tool_use_id");
	if (!event->cwd || event->cwd[0] != '/')
		hook_fail("the payload has no absolute cwd");
	if (event->type != BW_EVENT_BEFORE_TOOL)
		return;
	if (!event->tool_name)
		hook_fail("the payload has no tool_name");
	/* The library guards the hooks of its own prefix, and this one may lie elsewhere. */
	static char *own[2];

	if (bw_program_path(own, NULL) == 0)
		event->guarded = (const char *const *)own;
}

/* Hosts have further events, which they name with a capital. Those are not ours to judge. */
static void report_unknown_event(const json_t *payload, const char *name)
{
	if (json_object_get(payload, "command"))
		hook_fail("the payload holds a command, in an event that bw does not know");
	if (!isupper((unsigned char)*name))
		hook_print(json_pack("{s:s}", "systemMessage",
		                     "bw does not know this event, so it checked nothing. Run `bw doctor`."));
}

/* The host itself, or the guest that is running its hook. */
static const struct hook_host *sender(struct hook *hook, const struct hook_host *host)
{
	for (const struct hook_host *const *guest = host->guests; guest && *guest; guest++) {
		if (!(*guest)->has_sent(hook->payload))
			continue;
		if (hook->name && !hook_text(hook->payload, "hook_event_name"))
			json_object_set_new(hook->payload, "hook_event_name", json_string(hook->name));
		hook->name = NULL;
		return *guest;
	}
	return host;
}

int hook_main(const struct hook_host *host, int argc, char **argv)
{
	/* Static, because a signal handler may read the event until the process is gone. */
	static struct hook hook = { .event.size = sizeof(bw_event) };
	const char *pid = getenv(host->pid_variable ? host->pid_variable : "BW_HOST_PID");
	char sniffed[64];
	size_t len;

	if (argc < 2 || !choose(&hook, host, argv[1]))
		hook_watch(&hook.event, READ_SECONDS);
	char *text = hook_read(&len);
	if (!hook.name) {
		hook_sniff(sniffed, sizeof(sniffed), text, len);
		choose(&hook, host, sniffed);
	}
	hook.payload = hook_payload(text, len);
	free(text);

	host = sender(&hook, host);
	hook.event.host = host->name;
	hook.kept = json_array();
	if (host->respell)
		host->respell(&hook);

	const char *name = hook_text(hook.payload, "hook_event_name");
	if (!name)
		hook_fail("the payload has no hook_event_name");
	if (!choose(&hook, host, name)) {
		if (hook.name)
			hook_fail("the payload is of another event than the hook was registered for");
		report_unknown_event(hook.payload, name);
		return 0;
	}
	translate_common(&hook.event, hook.payload);
	hook.event.pid = pid ? strtol(pid, NULL, 10) : 0;
	if (hook.event.type == BW_EVENT_BEFORE_TOOL || hook.event.type == BW_EVENT_AFTER_TOOL)
		hook_read_tool(&hook, host);
	host->handle(&hook);
	return 0;
}

bool hook_is_send_back(const struct hook *hook)
{
	const char *prompt = hook_text(hook->payload, "prompt");

	return hook->event.type == BW_EVENT_PROMPT && prompt && strstr(prompt, SEND_BACK_MARK);
}

bw_verdict *hook_decide(struct hook *hook)
{
	bw_error *err = NULL;
	bw_verdict *verdict;

	if (bw_gate_handle(&verdict, &hook->event, &err) != 0)
		hook_fail(err ? bw_error_message(err) : "out of memory");
	return verdict;
}

void hook_respond(struct hook *hook)
{
	bw_verdict *verdict = hook_decide(hook);

	hook_answer(hook, verdict);
	bw_verdict_free(verdict);
}
