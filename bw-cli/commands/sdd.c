#include "views/sdd.h"
#include "command.h"

#include <bw/workflow.h>

static int report_change(const struct call *call, const json_t *change)
{
	int code = report_answer(call, change, view_sdd);

	return json_is_false(member(change, "passed")) ? EXIT_NO : code;
}

int run_sdd_new(const struct call *call)
{
	return report_change(call, ASK(bw_sdd_new, call->repo, call->args[0]));
}

int run_sdd_status(const struct call *call)
{
	return report_change(call, ASK(bw_sdd_status, call->repo, call->args[0]));
}

int run_sdd_verify(const struct call *call)
{
	return report_change(call, ASK(bw_sdd_verify, call->repo, call->args[0]));
}

int run_sdd_archive(const struct call *call)
{
	return report_change(call, ASK(bw_sdd_archive, call->repo, call->args[0]));
}
