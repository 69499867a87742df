/*
 * The addon moves bytes and threads, and nothing else. It trusts its one caller, lib/native.js, to
 * check each argument and to give a handle to one job at a time.
 */
#ifndef BW_NODE_ADDON_H
#define BW_NODE_ADDON_H

#define NAPI_VERSION 8

#include <bw/bw.h>
#include <node_api.h>
#include <stdbool.h>

/** A bw_repo or bw_run that JavaScript holds. `object` is NULL once it is closed. */
struct handle {
	void *object;
	void (*release)(void *object);
};

/** What an operation may be given, copied so that another thread can read it. */
struct arguments {
	void *object; /* The handle's. */
	const char *name, *dir, *text;
	size_t text_len;
	const char *const *words;
	int number;
	bw_event event;
	bool recalls;
	struct block *blocks;
};

/** @return false if memory ran out. Call arguments_free() either way. */
bool arguments_read(struct arguments *into, napi_env env, napi_value from);
void arguments_free(struct arguments *arguments);

union answer {
	bw_repo *repo;
	bw_policy *policy;
	bw_evidence *evidence;
	bw_run *run;
	bw_evidence_status status;
	bw_effects *effects;
	bw_verdict *verdict;
	char *json;
};

struct operation {
	const char *name;
	/** On the job's own thread. */
	int (*run)(union answer *out, const struct arguments *in, bw_error **err);
	/** On JavaScript's thread, after a success. Takes over the answer. NULL if memory ran out. */
	napi_value (*give)(napi_env env, union answer answer);
};

/** NULL if there is none of that name. */
const struct operation *operation_named(const char *name);

/** start(operation, arguments, onRecall) returns a promise. */
napi_value job_start(napi_env env, napi_callback_info info);
/** answer(question, result, exitCode) replies, exactly once, to onRecall(question, call, transcript). */
napi_value job_answer(napi_env env, napi_callback_info info);

/** A string, or null for NULL. */
napi_value value_text(napi_env env, const char *text);
napi_value value_number(napi_env env, int number);
/** Takes over @p object. NULL if memory ran out. */
napi_value value_handle(napi_env env, void *object, void (*release)(void *object));
/** close(handle) frees its object now, rather than when it is collected. */
napi_value handle_close(napi_env env, napi_callback_info info);

#endif
