#include "command.h"
#include "document.h"
#include "views/session_summary.h"

int run_summary(const struct call *call)
{
	bool markdown = option(call, "markdown") != NULL;

	if (markdown && call->json)
		return usage_error(call, "Give --json or --markdown, not both.");
	return report_answer(call, ASK(bw_repo_summary, call->repo, call->args[0]),
	                     markdown ? view_session_markdown : view_session_summary);
}
