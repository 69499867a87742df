#include "checking.h"

#include "check_log.h"
#include "output.h"
#include "terminal.h"

#include <signal.h>

/* One that was pasted from a web page looks like any other space, also in the shell's complaint. */
static const char *odd_space_hint(const char *const *argv)
{
	for (; *argv; argv++)
		if (strstr(*argv, "\u00a0") || strstr(*argv, "\u202f"))
			return "; its command has a no-break space, which does not separate words";
	return "";
}

int checking_run(struct checking *checking, bw_run *run, bw_error **err)
{
	struct foreground *child = &checking->child;

	child->argv = bw_run_argv(run);
	child->dir = bw_run_dir(run);
	checking->hint = odd_space_hint(child->argv);
	checking->exit_code = foreground_run(child);
	/* Many runners catch Ctrl-C and exit 0 with most of their tests not run. */
	if (child->interrupt || child->signal == SIGINT || child->start_error)
		checking->exit_code = -1;
	/* The summary is read from the log, and a mask might spoil it. */
	if (child->log)
		check_log_save(child->log, bw_run_log_path(run), false);
	int code = WITH_PROGRESS(bw_run_end(&checking->status, run, checking->exit_code, err));

	if (child->log)
		check_log_save(child->log, bw_run_log_path(run), true);
	return code;
}

const char *checking_summary(const struct checking *checking)
{
	const struct foreground *child = &checking->child;

	if (child->start_error)
		return str_fmt(command_scope, "could not start (%s)", strerror(child->start_error));
	if (checking->exit_code < 0)
		return str_fmt(command_scope, "was interrupted after %.1fs, which proves nothing",
		               child->seconds);
	if (child->timed_out)
		return str_fmt(command_scope, "was ended at its time limit of %.0fs", child->limit);
	if (child->signal)
		return str_fmt(command_scope, "was killed by signal %d after %.1fs", child->signal,
		               child->seconds);
	if (checking->exit_code)
		return str_fmt(command_scope, "failed with exit code %d in %.1fs%s", checking->exit_code,
		               child->seconds, checking->hint);
	return str_fmt(command_scope, "passed in %.1fs%s", child->seconds,
	               checking->status == BW_EVIDENCE_FRESH ? "" : ", but that does not count");
}

void checking_pass_on_interrupt(const struct checking *checking)
{
	if (!checking->child.interrupt)
		return;
	fflush(NULL);
	raise(checking->child.interrupt);
}
