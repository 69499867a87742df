#include "views/status.h"
#include "command.h"
#include "document.h"
#include "output.h"

int run_status(const struct call *call)
{
	struct json_reply r = { 0 };

	bw_repo_status(&r.json, call->repo, &r.err);
	return report_reply(call->json, &r, view_status);
}
