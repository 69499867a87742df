#include "checking.h"
#include "command.h"
#include "output.h"
#include "prefix.h"

static int exit_code_of(const struct checking *checking)
{
	if (checking->child.start_error)
		return checking->child.exit_code;
	return checking->exit_code < 0 || checking->child.signal ? 1 : checking->exit_code;
}

static int run(const struct call *call)
{
	const char *kind = option(call, "kind");
	struct checking checking = { 0 };
	bw_error *err = NULL;
	bw_run *check;

	if (!kind)
		return usage_error(call, "--kind is missing.");
	AUTO(free_text) char *dir = working_directory();

	if (!dir)
		return EXIT_USAGE;
	if (bw_run_begin(&check, call->repo, kind, call->args, dir, &err))
		return fail_with(err);
	int unrecorded = checking_run(&checking, check, &err);
	AUTO(free_text) char *summary = checking_summary(&checking);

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

static const struct option_spec options[] = {
	{ "kind", "KIND", "The kind of check to record, such as test" },
	{ 0 },
};

const struct command run_command = {
	.name = "run",
	.summary = "Run a command of your choice and record it as a check",
	.usage = "--kind KIND -- COMMAND [ARGUMENT...]",
	.help = "Runs the command here, without a shell. Only a person may use this, because "
	        "it takes your word that the command is such a check; an agent has `bw check`.\n"
	        "\n"
	        "Exits with the command's code: 127 if there is no such program, 1 if a signal "
	        "killed it. Exits 2 if the result cannot be recorded.",
	.options = options,
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.needs_repo = true,
	.wraps = true,
	.run = run,
};
