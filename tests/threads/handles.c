/*
 * Separate handles from separate threads, on one repository. `./dev threads` runs it under ThreadSanitizer.
 */
#include <bw/workflow.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, ROUNDS = 3 };

struct worker {
	pthread_t thread;
	const char *dir;
	char name[16];
	bw_error *err;
	int admitted;
};

static void must(const struct worker *w, int code)
{
	if (code < 0) {
		fprintf(stderr, "%s: %s\n", w->name, bw_error_message(w->err));
		abort();
	}
}

static bw_decision send_event(struct worker *w, bw_event_type type, const char *command)
{
	bw_event event = { sizeof(event),      type,
		           .host = "threads",  .session = w->name,
		           .cwd = w->dir,      .tool = BW_TOOL_SHELL,
		           .command = command, .result = BW_RESULT_EXITED };
	bw_verdict *verdict;

	must(w, bw_gate_handle(&verdict, &event, &w->err));
	bw_decision decision = bw_verdict_decision(verdict);

	bw_verdict_free(verdict);
	return decision;
}

static void must_answer(const struct worker *w, int code, char **json)
{
	must(w, code);
	bw_free(*json);
}

static void *work(void *arg)
{
	struct worker *w = arg;
	bw_repo *repo;
	char *json;

	must(w, bw_repo_open(&repo, w->dir, &w->err));
	send_event(w, BW_EVENT_SESSION_START, NULL);
	for (int round = 0; round < ROUNDS; round++) {
		if (send_event(w, BW_EVENT_BEFORE_TOOL, "./deploy.sh") == BW_ALLOW) {
			w->admitted++;
			send_event(w, BW_EVENT_AFTER_TOOL, "./deploy.sh");
		}
		send_event(w, BW_EVENT_BEFORE_TOOL, "./check.sh");
		send_event(w, BW_EVENT_AFTER_TOOL, "./check.sh");
		send_event(w, BW_EVENT_STOP, NULL);
		must_answer(w, bw_repo_status(&json, repo, &w->err), &json);
		must_answer(w, bw_task_add(&json, repo, "shared", w->name, &w->err), &json);
		must_answer(w, bw_changes(&json, repo, w->name, 1, &w->err), &json);
		must_answer(w, bw_review_start(&json, repo, NULL, NULL, &w->err), &json);
	}
	bw_repo_free(repo);
	return NULL;
}

int main(int argc, char **argv)
{
	struct worker workers[THREADS] = { 0 }, first = { .name = "main" };
	char *tasks, *ledger, last[16];
	int admitted = 0;
	bw_repo *repo;

	must(&first, bw_repo_open(&repo, argv[argc - 1], &first.err));
	must_answer(&first, bw_task_new(&tasks, repo, "shared", "Share one document", NULL, &first.err),
	            &tasks);
	for (struct worker *w = workers; w < workers + THREADS; w++) {
		w->dir = bw_repo_root(repo);
		snprintf(w->name, sizeof(w->name), "thread-%d", (int)(w - workers));
		pthread_create(&w->thread, NULL, work, w);
	}
	for (struct worker *w = workers; w < workers + THREADS; w++) {
		pthread_join(w->thread, NULL);
		admitted += w->admitted;
	}
	must(&first, bw_task_show(&tasks, repo, "shared", &first.err));
	must(&first, bw_ledger_verify(&ledger, repo, NULL, NULL, &first.err));
	snprintf(last, sizeof(last), "\"T%d\"", THREADS * ROUNDS);

	int held = admitted == 1 && strstr(tasks, last) && strstr(ledger, "\"ok\":true");

	printf("admitted %d time(s)\n%s\n%s\n", admitted, ledger, tasks);
	bw_free(tasks);
	bw_free(ledger);
	bw_repo_free(repo);
	return !held;
}
