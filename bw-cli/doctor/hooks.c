/* Each host's registration, and whether its hook really refuses what it should. */
#include "base/child.h"
#include "base/clock.h"
#include "base/platform.h"
#include "demo/scratch.h"
#include "doctor/doctor.h"
#include "document.h"

/* Refused to an agent under any policy, and harmless because it is never run. */
#define PROBE "bw init"

enum { PROBE_TIMEOUT_MS = 20000 };

struct registered {
	const struct host *host;
	strs lines;
};
typedef VEC(struct registered) registered_hosts;

static void probe(scope *s, const struct host *host, const char *line, const char *dir, findings *out)
{
	json_t *event =
	        js_object(s, "hook_event_name:s session_id:s tool_use_id:s cwd:s tool_name:s tool_input:o",
	                  host->before_tool, "doctor", host->name, dir, host->shell_tool,
	                  js_object(s, "command:s", PROBE));
	buf payload = { 0 };
	struct child hook = { LIST("/bin/sh", "-c", line), dir, .input = &payload,
		              .timeout_ms = PROBE_TIMEOUT_MS };

	buf_str(s, &payload, js_dump(s, event));
	int code = child_run(s, &hook);
	const char *said = code ? s->message : hook.err.len ? hook.err.at : "it raised no objection";

	if (!code && !hook.status && strstr(hook.out.at, "\"deny\"") && strstr(hook.out.at, PROBE))
		found(s, out, FINE, host->name, NULL, "Its hook refused a probe, as it should.");
	else
		found(s, out, FAILURE, host->name,
		      "See that bw is first on PATH. If it is, install it again.",
		      "Its hook did not judge a probe: %.*s", (int)strcspn(said, "\n"), said);
}

/* In a repository of their own, so that the project's ledger holds only what happened. */
static void probe_all(scope *s, const registered_hosts *all, findings *out)
{
	const char *dir = scratch_make();
	struct child git = { LIST("git", "init"), dir, .timeout_ms = PROBE_TIMEOUT_MS };

	if (!dir || child_run(s, &git) || git.status)
		found(s, out, FAILURE, "hosts", "See that git runs, and that TMPDIR can be written.",
		      "No scratch repository could be made, so the hooks were not probed.");
	else
		EACH(each, *all)
			EACH(line, each->lines)
				probe(s, each->host, *line, dir, out);
	if (dir)
		scratch_remove(dir);
}

/* When the host's program was last installed or updated; 0 if that is not known. */
static int64_t updated_at(const char *program)
{
	struct stat info;

	return program && stat(program, &info) == 0 ? (int64_t)PLATFORM_CTIME(&info).tv_sec * SECOND : 0;
}

/* Sound settings prove nothing, since a host can skip its hooks without a word. Only a call does. */
static void examine_calls(scope *s, const struct install_target *t, const char *program, findings *out)
{
	const struct host *host = t->host;
	const json_t *sessions = ASK(bw_repo_sessions, t->repo);
	const char *fix = str_fmt(s, "Start a session of %s here, then run `bw doctor` again.", host->title);
	int64_t latest = 0, at;

	EACH_JSON(session, sessions)
		if (js_says(session, "host", host->name) && clock_parse(&at, js_str(session, "at")) &&
		    at > latest)
			latest = at;
	if (!latest)
		found(s, out, WARNING, host->name, fix,
		      "%s has not called the gate here, so it is not known to run.", host->title);
	else if (latest < updated_at(program))
		found(s, out, WARNING, host->name, fix,
		      "%s has not called the gate here since it was updated.", host->title);
	else
		found(s, out, FINE, host->name, NULL, "The gate runs: %s last called it here on %.10s.",
		      host->title, clock_format(s, latest));
}

static void examine_watching(scope *s, const struct install_target *t, findings *out)
{
	const struct installer *installer = installer_of(t->host);
	const char *fix = installer->watching ? installer->watching(s, t) : NULL;

	if (installer->watching && !fix)
		found(s, out, FINE, t->host->name, NULL, "Checks are watched, so they count in any form.");
	else
		found(s, out, fix ? WARNING : FINE, t->host->name, fix,
		      "Checks are only read, so one behind a pipe does not count.%s",
		      fix ? "" : " The host offers no way to watch them.");
}

static bool has_failure(const findings *all, const struct host *host)
{
	EACH(each, *all)
		if (each->level == FAILURE && str_eq(each->name, host->name))
			return true;
	return false;
}

void examine_hosts(scope *s, bw_repo *repo, findings *out)
{
	registered_hosts all = { 0 };

	EACH_HOST(host) {
		const struct install_target *t = target_for(s, &(struct install_target){ repo }, host);
		strs lines = { 0 };
		const char *present = find_program(s, host->program);
		bool registered = installer_of(host)->registration->examine(s, t, out, &lines);

		if (present && registered)
			examine_client(s, t, out);
		else if (present)
			found(s, out, WARNING, host->name, str_fmt(s, "Run `bw install %s`.", host->name),
			      "%s is on PATH, but the gate is not in it.", host->title);
		else if (registered)
			found(s, out, WARNING, host->name, "If you use it, add it to PATH.",
			      "`%s` is not on PATH, so its version and its switches were not examined.",
			      host->program);
		/* Whatever ran before, it does not run past a failure. */
		bool sound = registered && !has_failure(out, host);

		if (sound)
			examine_watching(s, t, out);
		if (sound && repo)
			examine_calls(s, t, present, out);
		if (registered)
			PUSH(s, all, (struct registered){ host, lines });
	}
	if (all.len)
		probe_all(s, &all, out);
	else
		found(s, out, repo ? FAILURE : WARNING, "hosts", "Run `bw install`.",
		      "No coding agent has the gate here.");
}
