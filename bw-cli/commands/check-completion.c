#include "command.h"
#include "views/evidence.h"
#include "views/parts.h"

static void view(const json_t *evidence)
{
	view_results(evidence, 0);
	view_evidence_fault(evidence);
	if (!true_at(evidence, "ok") && !member(evidence, "reason")) {
		heading("Next");
		view_evidence_steps(evidence);
	}
}

int run_check_completion(const struct call *call)
{
	bw_evidence *evidence;
	bw_error *err = NULL;

	if (WITH_PROGRESS(bw_evidence_open(&evidence, call->repo, NULL, &err)))
		return fail_with(err);
	json_t *answer = parse_answer(bw_evidence_json(evidence));

	bw_evidence_free(evidence);
	int code = report_verdict(call, answer, view);

	return !code && option(call, "strict") && !true_at(answer, "clean") ? EXIT_NO : code;
}
