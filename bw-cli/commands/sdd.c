#include "views/sdd.h"
#include "command.h"

#include <bw/workflow.h>

typedef int step_fn(char **json, bw_repo *repo, const char *change, bw_error **err);

static int take_step(const struct call *call, step_fn *step)
{
	struct json_reply r = { 0 };

	if (step(&r.json, call->repo, call->args[0], &r.err))
		return fail_with(r.err);
	json_auto_t *state = take_reply(&r);

	report(call->json, state, view_sdd);
	return json_is_false(member(state, "passed")) ? EXIT_NO : EXIT_OK;
}

static int run_new(const struct call *call)
{
	return take_step(call, bw_sdd_new);
}

static int run_status(const struct call *call)
{
	return take_step(call, bw_sdd_status);
}

static int run_verify(const struct call *call)
{
	return take_step(call, bw_sdd_verify);
}

static int run_archive(const struct call *call)
{
	return take_step(call, bw_sdd_archive);
}

#define ON_A_CHANGE .usage = "[--json] CHANGE", .min_args = 1, .max_args = 1, .json = true, .needs_repo = true

static const struct command new_change = {
	.name = "new",
	.summary = "Start a change: proposal, specs, design and tasks",
	.help = "Writes openspec/changes/CHANGE, with TO-WRITE wherever your words belong.",
	ON_A_CHANGE,
	.run = run_new,
};

static const struct command status = {
	.name = "status",
	.summary = "Name the next phase of a change",
	ON_A_CHANGE,
	.run = run_status,
};

static const struct command verify = {
	.name = "verify",
	.summary = "Write the verification report from the ledger",
	.help = "Writes verify-report.md, and the TDD evidence in apply-progress.md. "
	        "It runs no check itself.\n"
	        "\n"
	        "Exits 2 unless every task is proved, the required checks are fresh "
	        "and strict TDD was kept.",
	ON_A_CHANGE,
	.run = run_verify,
};

static const struct command archive = {
	.name = "archive",
	.summary = "Have openspec merge the specs and archive the change",
	.help = "Exits 2 if a task is open or unproved, or if `openspec` is missing or fails.",
	ON_A_CHANGE,
	.run = run_archive,
};

const struct command sdd_command = {
	.name = "sdd",
	.summary = "Keep separate specs in OpenSpec's layout",
	.usage = "COMMAND [--json] CHANGE",
	.help = "For when the person asks for specs; otherwise `bw task` is enough. "
	        "`bw task add` and `bw task done` also work on a change's tasks.",
	.subcommands = COMMANDS(&new_change, &status, &verify, &archive),
};
