/* Each call of libbw that the binding makes, and its answer as a JavaScript value. */
#include "addon.h"

#include <string.h>

static int open_repo(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_repo_open(&out->repo, in->dir, err);
}

static int status(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_repo_status(&out->json, in->object, err);
}

static int policy(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_policy_open(&out->policy, in->object, err);
}

static int parse_policy(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_policy_parse(&out->policy, in->text, in->text_len, err);
}

static int evidence(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_evidence_open_at(&out->evidence, in->object, in->words, in->name, err);
}

static int begin_run(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_run_begin(&out->run, in->object, in->name, in->words, in->dir, err);
}

static int end_run(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_run_end(&out->status, in->object, in->number, err);
}

static int effects(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_effects_open(&out->effects, in->object, err);
}

static int reconcile(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_effects_reconcile(&out->effects, in->object, err);
}

static int settle(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_effects_settle(&out->effects, in->object, in->name, (bw_outcome)in->number, in->text, err);
}

static int again(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_effects_again(&out->effects, in->object, in->name, err);
}

static int approve(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_effects_approve(&out->json, in->object, in->name, err);
}

static int handle_event(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_gate_handle(&out->verdict, &in->event, err);
}

static int explain(union answer *out, const struct arguments *in, bw_error **err)
{
	return bw_gate_explain(&out->verdict, in->dir, in->text, in->text_len, err);
}

/* Appends to an array, or makes one if @p list is NULL. */
static napi_value push(napi_env env, napi_value list, napi_value item)
{
	uint32_t count = 0;

	if (!list)
		napi_create_array(env, &list);
	napi_get_array_length(env, list, &count);
	napi_set_element(env, list, count, item);
	return list;
}

static void release_repo(void *repo)
{
	bw_repo_free(repo);
}

/* [handle, root] */
static napi_value give_repo(napi_env env, union answer answer)
{
	napi_value handle = value_handle(env, answer.repo, release_repo);

	return handle ? push(env, push(env, NULL, handle), value_text(env, bw_repo_root(answer.repo))) : NULL;
}

static void release_run(void *run)
{
	bw_run_free(run);
}

/* [handle, dir, command, log path, ...argv] */
static napi_value give_run(napi_env env, union answer answer)
{
	napi_value handle = value_handle(env, answer.run, release_run);

	if (!handle)
		return NULL;
	napi_value list = push(env, NULL, handle);

	push(env, list, value_text(env, bw_run_dir(answer.run)));
	push(env, list, value_text(env, bw_run_command(answer.run)));
	push(env, list, value_text(env, bw_run_log_path(answer.run)));
	for (const char *const *word = bw_run_argv(answer.run); *word; word++)
		push(env, list, value_text(env, *word));
	return list;
}

/* [decision, reason, context, notice, JSON] */
static napi_value give_verdict(napi_env env, union answer answer)
{
	napi_value list = push(env, NULL, value_number(env, (int)bw_verdict_decision(answer.verdict)));

	push(env, list, value_text(env, bw_verdict_reason(answer.verdict)));
	push(env, list, value_text(env, bw_verdict_context(answer.verdict)));
	push(env, list, value_text(env, bw_verdict_notice(answer.verdict)));
	push(env, list, value_text(env, bw_verdict_json(answer.verdict)));
	bw_verdict_free(answer.verdict);
	return list;
}

static napi_value give_status(napi_env env, union answer answer)
{
	return value_number(env, (int)answer.status);
}

static napi_value give_json(napi_env env, union answer answer)
{
	napi_value json = value_text(env, answer.json);

	bw_free(answer.json);
	return json;
}

static napi_value give_policy(napi_env env, union answer answer)
{
	napi_value json = value_text(env, bw_policy_json(answer.policy));

	bw_policy_free(answer.policy);
	return json;
}

static napi_value give_evidence(napi_env env, union answer answer)
{
	napi_value json = value_text(env, bw_evidence_json(answer.evidence));

	bw_evidence_free(answer.evidence);
	return json;
}

static napi_value give_effects(napi_env env, union answer answer)
{
	napi_value json = value_text(env, bw_effects_json(answer.effects));

	bw_effects_free(answer.effects);
	return json;
}

static const struct operation operations[] = {
	{ "open", open_repo, give_repo },         { "status", status, give_json },
	{ "policy", policy, give_policy },        { "parsePolicy", parse_policy, give_policy },
	{ "evidence", evidence, give_evidence },  { "beginRun", begin_run, give_run },
	{ "endRun", end_run, give_status },       { "effects", effects, give_effects },
	{ "reconcile", reconcile, give_effects }, { "settle", settle, give_effects },
	{ "again", again, give_effects },         { "approve", approve, give_json },
	{ "handle", handle_event, give_verdict }, { "explain", explain, give_verdict },
};

const struct operation *operation_named(const char *name)
{
	for (size_t i = 0; i < sizeof(operations) / sizeof(*operations); i++)
		if (!strcmp(operations[i].name, name))
			return &operations[i];
	return NULL;
}
