#include "views/status.h"
#include "command.h"
#include "document.h"

int run_status(const struct call *call)
{
	return report_answer(call, ASK(bw_repo_status, call->repo), view_status);
}
