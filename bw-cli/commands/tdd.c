#include "views/tdd.h"
#include "command.h"

#include <bw/workflow.h>

int run_tdd_status(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_tdd_status(&r.json, call->repo, &r.err);
	return report_reply(call->json, &r, view_tdd);
}

int run_tdd_exempt(const struct call *call)
{
	struct json_reply r = { 0 };

	if (!option(call, "why"))
		return usage_error(call, "--why is missing.");
	bw_tdd_exempt(&r.json, call->repo, option(call, "why"), &r.err);
	return report_reply(call->json, &r, view_tdd_exempted);
}
