#include "command.h"
#include "views/parts.h"

int run_summary(const struct call *call)
{
	return report_answer(call, ASK(bw_repo_summary, call->repo, call->args[0]), print_json);
}
