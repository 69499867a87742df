#include "command.h"
#include "output.h"
#include "views/help.h"

#include <errno.h>
#include <signal.h>

static int dispatch(struct call *call)
{
	const struct command *command = call->line.command;
	bw_error *err = NULL;

	if (option(call, "version")) {
		say(PLAIN, "bw %s", bw_version());
		return EXIT_OK;
	}
	if (option(call, "help") || !command->run) {
		view_help(call->s, command);
		return option(call, "help") ? EXIT_OK : EXIT_USAGE;
	}
	if (command->flags & (NEEDS_REPO | TAKES_REPO) && bw_repo_open(&call->repo, ".", &err)) {
		if (command->flags & NEEDS_REPO || bw_error_code(err) != BW_ENOREPO)
			return fail_with(err);
		bw_error_free(err);
	}
	int code = command->run(call);

	bw_repo_free(call->repo);
	return code;
}

/* SIG_IGN would be handed down to the checks that we run. */
static void let_write_fail(int number)
{
	(void)number;
}

static int out_of_memory(void)
{
	fputs("bw: out of memory\n", stderr);
	scope_free(command_scope);
	return EXIT_NO;
}

int main(int argc, char **argv)
{
	signal(SIGXFSZ, let_write_fail);
	/* An inherited SIG_IGN would throw away the exit codes of the programs that we run. */
	signal(SIGCHLD, SIG_DFL);
	if (!(command_scope = scope_new()))
		return out_of_memory();
	if (setjmp(command_scope->escape))
		return out_of_memory();
	struct call call = { .s = command_scope };
	int code = call_parse(&call, (const char *const *)argv + (argc > 0));

	if (!code)
		code = dispatch(&call);
	/* A report that never arrived must not look like a success. */
	if (fflush(stdout) || ferror(stdout))
		code = complain(code ? code : EXIT_NO, "cannot write the output: %s", strerror(errno));
	scope_free(command_scope);
	return code;
}
