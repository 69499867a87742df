#include "views/policy.h"
#include "command.h"
#include "document.h"
#include "output.h"

static int run(const struct call *call)
{
	bw_policy *policy;
	bw_error *err = NULL;

	if (bw_policy_open(&policy, call->repo, &err))
		return fail_with(err);
	json_auto_t *rules = document(bw_policy_json(policy));
	int code = bw_policy_error(policy) ? EXIT_NO : EXIT_OK;

	bw_policy_free(policy);
	report(call->json, rules, view_policy);
	return code;
}

const struct command policy_command = {
	.name = "policy",
	.summary = "Validate the policy and show the rules in force",
	.usage = "[--json]",
	.help = "The policy is " BW_POLICY_PATH ". Without it the defaults apply: "
	        "no check is required, and every side effect asks.\n"
	        "\n"
	        "Exits 2 if the policy is invalid, and names the key or line at fault.",
	.json = true,
	.needs_repo = true,
	.run = run,
};
