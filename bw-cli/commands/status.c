#include "views/status.h"
#include "command.h"
#include "document.h"
#include "hosts.h"
#include "questions.h"

int run_status(const struct call *call)
{
	json_t *status = with_attestation(ASK(bw_repo_status, call->repo), call->repo);
	const char *host = js_str(member(status, "session"), "host");

	if (host && !option(call, "json") && host_lost_the_gate(call->s, call->repo, host))
		js_put(call->s, status, "unguarded", json_true());
	return report_answer(call, status, view_status);
}
