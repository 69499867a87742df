/* Each host's registration, and whether its hook really refuses what it should. */
#include "demo/scratch.h"
#include "doctor/doctor.h"
#include "document.h"
#include "foreground.h"

#include <string.h>

/* Refused to an agent under any policy, and harmless because it is never run. */
#define PROBE "bw init"

enum { PROBE_TIMEOUT_MS = 20000 };

static void probe(const struct host *host, const char *line, const char *dir, json_t *findings)
{
	json_auto_t *event =
	        must(json_pack("{s:s, s:s, s:s, s:o, s:s, s:{s:s}}", "hook_event_name", host->before_tool,
	                       "session_id", "doctor", "tool_use_id", host->name, "cwd", json_text(dir),
	                       "tool_name", host->shell_tool, "tool_input", "command", PROBE));
	AUTO(free_text) char *payload = must(json_dumps(event, 0));
	AUTO(foreground_release) struct foreground hook = { .dir = dir, .input = payload, .capture = true };

	hook.argv = (const char *[]){ "/bin/sh", "-c", line, NULL };
	hook.timeout_ms = PROBE_TIMEOUT_MS;
	if (foreground_run(&hook) == 0 && strstr(hook.out, "\"deny\"") && strstr(hook.out, PROBE)) {
		found(findings, FINE, host->name, NULL, "Its hook refused a probe, as it should.");
		return;
	}
	const char *said = hook.timed_out ? "it ran out of time"
	                   : *hook.err    ? hook.err
	                                  : "it raised no objection";

	found(findings, FAILURE, host->name, "Install bw again, and see that it is first on PATH.",
	      "Its hook did not judge a probe: %.*s", (int)strcspn(said, "\n"), said);
}

/* In a repository of their own, so that the project's ledger holds only what happened. */
static void probe_all(json_t *lines, json_t *findings)
{
	AUTO(free_text) char *dir = scratch_make();
	AUTO(foreground_release) struct foreground git = { .dir = dir, .capture = true };

	git.argv = (const char *[]){ "git", "init", NULL };
	if (!dir || foreground_run(&git))
		found(findings, FAILURE, "hosts", "See that git runs, and that TMPDIR can be written.",
		      "No scratch repository could be made, so the hooks were not probed.");
	else
		for (size_t i = 0; hosts[i]; i++)
			EACH_JSON(line, json_object_get(lines, hosts[i]->name))
				probe(hosts[i], json_string_value(line), dir, findings);
	if (dir)
		scratch_remove(dir);
}

static bool examine_host(const struct host *host, bw_repo *repo, json_t *findings, json_t *lines)
{
	AUTO(free_text) char *fix = text_format("Run `bw install %s`.", host->name);
	bool present = host_present(host), registered = host->examine(host, repo, findings, lines);

	if (present && !registered)
		found(findings, WARNING, host->name, fix, "%s is on PATH, but the gate is not in it.",
		      host->title);
	if (!present && registered)
		found(findings, WARNING, host->name, "If you use it, add it to PATH.",
		      "`%s` is not on PATH, so its version and its switches were not examined.",
		      host->program);
	if (present && registered)
		examine_version(host, findings);
	if (present && registered && host->obstacles)
		host->obstacles(host, &(struct site){ .repo = repo }, findings);
	return registered;
}

void examine_hosts(bw_repo *repo, json_t *findings)
{
	json_auto_t *lines = must(json_object());
	bool any = false;

	for (size_t i = 0; hosts[i]; i++) {
		json_object_set_new(lines, hosts[i]->name, json_array());
		any |= examine_host(hosts[i], repo, findings, json_object_get(lines, hosts[i]->name));
	}
	if (any)
		probe_all(lines, findings);
	else
		found(findings, repo ? FAILURE : WARNING, "hosts", "Run `bw install`.",
		      "No coding agent has the gate here.");
}
