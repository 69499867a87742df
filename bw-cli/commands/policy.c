#include "views/policy.h"
#include "command.h"
#include "document.h"
#include "output.h"

int run_policy(const struct call *call)
{
	bw_policy *policy;
	bw_error *err = NULL;

	if (bw_policy_open(&policy, call->repo, &err))
		return fail_with(err);
	json_t *rules = parse_answer(bw_policy_json(policy));
	int code = bw_policy_error(policy) ? EXIT_NO : EXIT_OK;

	bw_policy_free(policy);
	report_answer(call, rules, view_policy);
	return code;
}
