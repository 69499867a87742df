#include "views/sdd.h"
#include "command.h"

#include <bw/workflow.h>

typedef int step_fn(char **json, bw_repo *repo, const char *change, bw_error **err);

static int take_step(const struct call *call, step_fn *step)
{
	struct json_reply r = { 0 };

	if (step(&r.json, call->repo, call->args[0], &r.err))
		return fail_with(r.err);
	json_auto_t *state = take_reply(&r);

	report(call->json, state, view_sdd);
	return json_is_false(member(state, "passed")) ? EXIT_NO : EXIT_OK;
}

int run_sdd_new(const struct call *call)
{
	return take_step(call, bw_sdd_new);
}

int run_sdd_status(const struct call *call)
{
	return take_step(call, bw_sdd_status);
}

int run_sdd_verify(const struct call *call)
{
	return take_step(call, bw_sdd_verify);
}

int run_sdd_archive(const struct call *call)
{
	return take_step(call, bw_sdd_archive);
}
