/*
 * sweep FAULT STEP JOB ARGUMENT DONE: in the current repository, run one job again and again from the same
 * ledger, with a fault at the first place and then STEP places further, until a run meets none. DONE is a
 * line whose effect has happened, which nothing may then admit. Prints the number of faults.
 */
#include "base/file.h"
#include "base/js.h"
#include "base/path.h"
#include "inject.h"

#include <bw/bw.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define STATE ".git/better-workflows"

static const char *cwd, *job, *argument, *done;
static long place;

static void require(bool holds, const char *otherwise)
{
	if (holds)
		return;
	fprintf(stderr, "with a fault at place %ld, %s\n", place, otherwise);
	abort();
}

/* Whether the gate has no objection. */
static bool handle(bw_event_type type, const char *session, const char *line)
{
	bw_event event = { sizeof(event),
		           type,
		           .host = "claude-code",
		           .session = session,
		           .cwd = cwd,
		           .tool = BW_TOOL_SHELL,
		           .call = "call",
		           .command = line,
		           .result = BW_RESULT_EXITED };
	bw_error *err = NULL;
	bw_verdict *verdict;
	int code = bw_gate_handle(&verdict, &event, &err);
	bool allowed = !code && bw_verdict_decision(verdict) == BW_ALLOW;

	require(!code == !err, "the error does not match the code");
	bw_verdict_free(verdict);
	bw_error_free(err);
	return allowed;
}

/* The calls of a person. "verify" succeeds if the ledger is sound. */
static bool command(const char *name)
{
	bw_effects *effects = NULL;
	char *json = NULL;
	bw_repo *repo;
	int code = bw_repo_open(&repo, cwd, NULL);

	if (!code && str_eq(name, "verify"))
		code = bw_ledger_verify(&json, repo, NULL, NULL, NULL) || !strstr(json, "\"ok\":true");
	else if (!code && str_eq(name, "repair"))
		code = bw_ledger_repair(&json, repo, true, NULL);
	else if (!code)
		code = bw_effects_settle(&effects, repo, argument, BW_OUTCOME_SUCCESS, "seen", NULL);
	bw_effects_free(effects);
	bw_free(json);
	bw_repo_free(repo);
	return !code;
}

static bool run_job(void)
{
	if (str_among(job, "before after"))
		return handle(str_eq(job, "before") ? BW_EVENT_BEFORE_TOOL : BW_EVENT_AFTER_TOOL, "one",
		              argument);
	return command(job);
}

/* Gives whether the fault happened. */
static bool run_with(enum fault fault, bool *worked)
{
	pid_t child = fault == FAULT_KILL ? fork() : 0;
	int status;

	require(child >= 0, "there is no process to kill");
	if (child) {
		require(waitpid(child, &status, 0) == child && (!status || WTERMSIG(status) == SIGKILL),
		        "it crashed");
		*worked = false;
		return status;
	}
	inject_arm(fault, place);
	*worked = run_job();
	if (fault == FAULT_KILL)
		_exit(0);
	return inject_disarm();
}

static int open_files(void)
{
	int count = 0;

	for (int fd = 0; fd < 32; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

static void judge(bool worked)
{
	if (worked && str_eq(job, "before")) {
		require(inject_saw_sync(), "an action was admitted with no synced record");
		require(!handle(BW_EVENT_BEFORE_TOOL, "two", argument), "an action was admitted twice");
	}
	if (str_eq(job, "repair") && !worked)
		require(command("repair"), "a second repair fails");
	require(command("verify"), "the chain is broken");
	require(!handle(BW_EVENT_BEFORE_TOOL, "three", done), "what has happened is admitted again");
}

/* The files of the state folder as text, by name. */
static json_t *state_now(scope *s)
{
	json_t *files = js_object(s, "");
	buf text;

	for (const char *const *name = LIST("ledger.jsonl", "ledger.head", "checkpoint"); *name; name++)
		if (file_read(&text, s, path_join(s, STATE, *name), 1 << 20) == 0)
			js_put(s, files, *name, js_text(s, buf_text(&text)));
	return files;
}

static void restore(scope *s, json_t *files)
{
	const char *name;
	json_t *text;

	strs present = dir_list(s, STATE);

	/* The tree check is slow without its cache. */
	EACH_OF(each, present)
		if (!str_among(each, "cache objects snapshots"))
			file_remove(path_join(s, STATE, each));
	/* Or going back would count as a record that vanished. */
	file_remove(path_in_state(s, "bw/sessions"));
	require(dir_make(s, STATE, 0700) == 0, s->message);
	json_object_foreach(files, name, text)
		require(file_replace(s, path_join(s, STATE, name), json_string_value(text),
		                     json_string_length(text), 0) == 0,
		        s->message);
}

static void sweep(scope *s, enum fault fault, long step)
{
	json_t *first = state_now(s);
	int files = open_files();
	bool happened = true, worked;

	restore(s, first);
	for (place = 1; happened; place += step) {
		uint64_t mark = scope_mark(s);

		happened = run_with(fault, &worked);
		require(open_files() == files, "a file was left open");
		require(!worked || !str_eq(job, "before") || !str_eq(argument, done),
		        "a repeat was admitted");
		if (worked || fault != FAULT_MEMORY || !json_equal(state_now(s), first)) {
			judge(worked);
			restore(s, first);
		}
		scope_rewind(s, mark);
	}
	require(worked || fault == FAULT_KILL || str_eq(argument, done),
	        "the job fails with no fault at all");
	printf("%ld\n", (place - 1) / step - 1);
}

int main(int argc, char **argv)
{
	static const char *const faults[] = { "memory", "disk", "disk-gone", "kill" };
	scope *volatile s = scope_new();

	if (argc != 6 || !s || setjmp(s->escape))
		abort();
	cwd = path_real(s, ".");
	job = argv[3], argument = argv[4], done = argv[5];
	EACH_ROW(name, faults)
		if (str_eq(*name, argv[1]))
			sweep(s, (enum fault)(name - faults), strtol(argv[2], NULL, 10));
	scope_free(s);
	return !place;
}
