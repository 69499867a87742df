#include "checking.h"
#include "command.h"
#include "output.h"
#include "prefix.h"
#include "terminal.h"

static int exit_code_of(const struct checking *checking)
{
	if (checking->child.start_error)
		return checking->child.exit_code;
	return checking->exit_code < 0 || checking->child.signal ? 1 : checking->exit_code;
}

int run_run(const struct call *call)
{
	const char *kind = option(call, "kind");
	struct checking checking = { 0 };
	bw_error *err = NULL;
	bw_run *check;

	if (!kind)
		return usage_error(call, "--kind is missing.");
	const char *dir = working_directory();

	if (!dir)
		return EXIT_USAGE;
	if (WITH_PROGRESS(bw_run_begin(&check, call->repo, kind, call->args, dir, &err)))
		return fail_with(err);
	int unrecorded = checking_run(&checking, check, &err);
	const char *summary = checking_summary(&checking);

	bw_run_free(check);
	if (unrecorded)
		return fail_with(err);
	if (checking.child.start_error)
		note("%s %s", call->args[0], summary);
	else if (checking.exit_code || checking.status == BW_EVIDENCE_FRESH)
		note("%s %s", kind, summary);
	else
		note("%s %s. `bw status` says why.", kind, summary);
	checking_pass_on_interrupt(&checking);
	return exit_code_of(&checking);
}
