#include "views/status.h"
#include "command.h"
#include "document.h"
#include "questions.h"

int run_status(const struct call *call)
{
	return report_answer(call, with_attestation(ASK(bw_repo_status, call->repo), call->repo),
	                     view_status);
}
