#include "foreground.h"

#include "base/clock.h"
#include "base/platform.h"
#include "base/process.h"
#include "command.h"
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MICROSECONDS = 100000, GRACE_SECONDS = 3 };

static const int watched[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM };
static volatile sig_atomic_t interrupt, to_forward;

static void on_signal(int number, siginfo_t *info, void *context)
{
	(void)context;
	if (number == SIGALRM)
		return;
	/* The terminal signals the whole group, so the child has that one already. A second request kills. */
	if (interrupt == number && number == SIGINT)
		to_forward = SIGKILL;
	else if (info->si_pid || number == SIGHUP)
		to_forward = number;
	interrupt = number;
}

static void watch_signals(struct sigaction *before)
{
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO };

	interrupt = to_forward = 0;
	for (size_t i = 0; i < COUNT(watched); i++) {
		sigaction(watched[i], NULL, &before[i]);
		/* What nohup ignores stays ignored. */
		if (before[i].sa_handler != SIG_IGN || watched[i] == SIGALRM)
			sigaction(watched[i], &action, NULL);
	}
}

static void restore_signals(const struct sigaction *before)
{
	for (size_t i = 0; i < COUNT(watched); i++)
		sigaction(watched[i], &before[i], NULL);
}

static void set_timer(int microseconds)
{
	struct timeval every = { .tv_usec = microseconds };

	setitimer(ITIMER_REAL, &(struct itimerval){ every, every }, NULL);
}

double steady_seconds(void)
{
	return (double)clock_ticks() / SECOND;
}

static _Noreturn void exec_child(const struct foreground *child, int report)
{
	if (child->log) {
		dup2(fileno(child->log), STDOUT_FILENO);
		dup2(fileno(child->log), STDERR_FILENO);
		dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	}
	if (!child->dir || !chdir(child->dir))
		execvp(child->argv[0], (char *const *)child->argv);
	int why = errno;

	_exit(write(report, &why, sizeof(why)) < 0 ? EXIT_CANNOT_RUN : EXIT_NOT_FOUND);
}

/* Returns the child's pid, or -1. A pipe that exec closes tells a failure to start from an exit code. */
static pid_t start_child(struct foreground *child)
{
	int report[2];

	if (platform_pipe(report)) {
		child->start_error = errno;
		return -1;
	}
	fflush(NULL);
	pid_t parent = getpid(), pid = fork();

	if (pid == 0) {
		process_end_with(parent, SIGTERM);
		exec_child(child, report[1]);
	}
	if (pid < 0)
		child->start_error = errno;
	close(report[1]);
	while (read(report[0], &child->start_error, sizeof(child->start_error)) < 0 && errno == EINTR)
		continue;
	close(report[0]);
	return pid;
}

/*
 * Signals the child and all that it started, and says whether there was any. They get no process group of
 * their own, or they would lose the terminal, and outlive a host that kills ours.
 */
static bool signal_family(const strs *others, int number)
{
	uint64_t mark = scope_mark(command_scope);
	strs family = platform_descendants(command_scope, getpid(), others);

	EACH_OF(pid, family)
		kill((pid_t)strtol(pid, NULL, 10), number);
	scope_rewind(command_scope, mark);
	return family.len;
}

static void end_family(const strs *others)
{
	double last_moment = steady_seconds() + GRACE_SECONDS;

	for (int number = SIGTERM; signal_family(others, number) && steady_seconds() < last_moment;
	     number = 0)
		pause();
	signal_family(others, SIGKILL);
}

static int wait_for_exit(struct foreground *child, pid_t pid, const strs *others)
{
	double began = steady_seconds(), asked = 0;
	int status = EXIT_CANNOT_RUN << 8; /* As waitpid() gives it. musl has no W_EXITCODE(). */

	/* Orphans are ours to collect too. */
	for (pid_t ended; (ended = wait(&status)) != pid && (ended > 0 || errno == EINTR);) {
		int number = to_forward;

		to_forward = 0;
		child->seconds = steady_seconds() - began;
		if (child->limit && child->seconds > child->limit && !child->timed_out) {
			child->timed_out = true;
			number = SIGTERM;
		}
		/* After Ctrl-C, the person decides how long to wait. */
		if (number && number != SIGINT && !asked)
			asked = steady_seconds();
		if (asked && steady_seconds() > asked + GRACE_SECONDS)
			number = SIGKILL;
		if (number && !signal_family(others, number))
			kill(pid, number);
		if (child->tick && ended < 0)
			child->tick(child->tick_arg);
	}
	child->seconds = steady_seconds() - began;
	child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	if (child->timed_out)
		return EXIT_TIMED_OUT;
	return child->signal ? EXIT_SIGNAL + child->signal : WEXITSTATUS(status);
}

int foreground_run(struct foreground *child)
{
	struct sigaction before[COUNT(watched)];
	int code = EXIT_CANNOT_RUN;

	/* Such as a daemon of an earlier check, or the `tee` that a shell has put behind us. */
	strs others = platform_descendants(command_scope, getpid(), &(strs){ 0 });

	platform_adopt_orphans();
	watch_signals(before);
	pid_t pid = start_child(child);

	set_timer(TICK_MICROSECONDS);
	if (pid > 0)
		code = wait_for_exit(child, pid, &others);
	if (interrupt || child->timed_out)
		end_family(&others);
	set_timer(0);
	restore_signals(before);
	child->interrupt = interrupt;
	if (child->start_error)
		code = child->start_error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	child->exit_code = code;
	return code;
}
