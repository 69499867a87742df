#include "views/tdd.h"
#include "command.h"

#include <bw/workflow.h>

int run_tdd_status(const struct call *call)
{
	return report_answer(call, ASK(bw_tdd_status, call->repo), view_tdd);
}

int run_tdd_exempt(const struct call *call)
{
	if (!option(call, "why"))
		return usage_error(call, "--why is missing.");
	return report_answer(call, ASK(bw_tdd_exempt, call->repo, option(call, "why")), view_tdd_exempted);
}
