/*
 * Runs one operation on a thread of its own. libuv's pool would not do: it has four threads, a probe
 * can hold one for many seconds, and a recall that reads a file would wait for the pool that waits for it.
 */
#include "addon.h"

#include <pthread.h>
#include <stdlib.h>

/* What a program's first thread usually has. On macOS the others get 512 KiB. */
enum { STACK_SIZE = 8 * 1024 * 1024 };

struct job {
	const struct operation *operation;
	struct arguments arguments;
	union answer answer;
	int code;
	bw_error *error;

	napi_deferred promise;
	napi_ref given; /* Keeps a handle among the arguments from being collected. */
	napi_threadsafe_function line;
	pthread_t thread;
	bool started;

	/* The recall in progress. `abandoned` means that JavaScript is shutting down. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	const char *call, *transcript;
	int result, exit_code;
	bool waiting, abandoned;
};

static bw_result recall(int *exit_code, const char *call, const char *transcript, void *arg)
{
	struct job *job = arg;

	pthread_mutex_lock(&job->lock);
	job->call = call;
	job->transcript = transcript;
	job->result = BW_RESULT_UNKNOWN;
	job->waiting = true;
	if (!job->abandoned &&
	    napi_call_threadsafe_function(job->line, NULL, napi_tsfn_nonblocking) != napi_ok)
		job->abandoned = true;
	while (job->waiting && !job->abandoned)
		pthread_cond_wait(&job->changed, &job->lock);
	bw_result result = (bw_result)job->result;

	*exit_code = job->exit_code;
	pthread_mutex_unlock(&job->lock);
	return result;
}

static void *work(void *arg)
{
	struct job *job = arg;

	job->code = job->operation->run(&job->answer, &job->arguments, &job->error);
	/* This is what has finish() called. */
	napi_release_threadsafe_function(job->line, napi_tsfn_release);
	return NULL;
}

static void reply(struct job *job, int result, int exit_code)
{
	pthread_mutex_lock(&job->lock);
	job->result = result;
	job->exit_code = exit_code;
	job->waiting = false;
	pthread_cond_signal(&job->changed);
	pthread_mutex_unlock(&job->lock);
}

static void ask(napi_env env, napi_value on_recall, void *context, void *data)
{
	struct job *job = context;

	(void)data;
	/* Node is draining its queue, and the job is gone. */
	if (!env)
		return;
	napi_value self, argv[] = { NULL, value_text(env, job->call), value_text(env, job->transcript) };

	if (napi_create_external(env, job, NULL, NULL, &argv[0]) != napi_ok ||
	    napi_get_undefined(env, &self) != napi_ok ||
	    napi_call_function(env, self, on_recall, 3, argv, NULL) != napi_ok)
		reply(job, BW_RESULT_UNKNOWN, 0);
}

napi_value job_answer(napi_env env, napi_callback_info info)
{
	size_t count = 3;
	napi_value argv[3];
	int result = BW_RESULT_UNKNOWN, exit_code = 0;
	void *job;

	if (napi_get_cb_info(env, info, &count, argv, NULL, NULL) == napi_ok &&
	    napi_get_value_external(env, argv[0], &job) == napi_ok) {
		napi_get_value_int32(env, argv[1], &result);
		napi_get_value_int32(env, argv[2], &exit_code);
		reply(job, result, exit_code);
	}
	return NULL;
}

static void reject(napi_env env, const struct job *job)
{
	const char *message = job->error ? bw_error_message(job->error) : "out of memory or threads";
	napi_value failure = NULL;

	napi_create_object(env, &failure);
	napi_set_named_property(env, failure, "status",
	                        value_number(env, job->error ? job->code : BW_ENOMEM));
	napi_set_named_property(env, failure, "message", value_text(env, message));
	napi_reject_deferred(env, job->promise, failure);
}

/* Also called when a Worker is terminated. The operation then runs to its end, with no more recalls. */
static void finish(napi_env env, void *data, void *hint)
{
	struct job *job = data;

	(void)hint;
	pthread_mutex_lock(&job->lock);
	job->abandoned = true;
	pthread_cond_signal(&job->changed);
	pthread_mutex_unlock(&job->lock);
	if (job->started)
		pthread_join(job->thread, NULL);

	napi_value value = job->started && !job->code ? job->operation->give(env, job->answer) : NULL;

	if (value)
		napi_resolve_deferred(env, job->promise, value);
	else
		reject(env, job);
	napi_delete_reference(env, job->given);
	bw_error_free(job->error);
	arguments_free(&job->arguments);
	pthread_cond_destroy(&job->changed);
	pthread_mutex_destroy(&job->lock);
	free(job);
}

static bool launch(struct job *job)
{
	pthread_attr_t attributes;

	if (job->arguments.recalls) {
		job->arguments.event.recall = recall;
		job->arguments.event.recall_arg = job;
	}
	if (pthread_attr_init(&attributes))
		return false;
	bool started = !pthread_attr_setstacksize(&attributes, STACK_SIZE) &&
	               !pthread_create(&job->thread, &attributes, work, job);

	pthread_attr_destroy(&attributes);
	return started;
}

napi_value job_start(napi_env env, napi_callback_info info)
{
	size_t count = 3;
	napi_value argv[3] = { 0 }, promise;
	char name[32] = "";
	struct job *job = malloc(sizeof(*job));

	napi_get_cb_info(env, info, &count, argv, NULL, NULL);
	napi_get_value_string_utf8(env, argv[0], name, sizeof(name), NULL);
	if (job)
		*job = (struct job){ .operation = operation_named(name),
			             .lock = PTHREAD_MUTEX_INITIALIZER,
			             .changed = PTHREAD_COND_INITIALIZER };
	if (!job || !job->operation || napi_create_promise(env, &job->promise, &promise) != napi_ok ||
	    napi_create_threadsafe_function(env, argv[2], NULL, value_text(env, "libbw"), 0, 1, job, finish,
	                                    job, ask, &job->line) != napi_ok) {
		free(job);
		napi_throw_error(env, NULL, "libbw could not start the call");
		return NULL;
	}
	job->started = napi_create_reference(env, argv[1], 1, &job->given) == napi_ok &&
	               arguments_read(&job->arguments, env, argv[1]) && launch(job);
	if (!job->started)
		napi_release_threadsafe_function(job->line, napi_tsfn_release);
	return promise;
}
