#include "foreground.h"

#include "base/clock.h"
#include "base/platform.h"
#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MICROSECONDS = 100000 };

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
	pid_t pid = fork();

	if (pid == 0)
		exec_child(child, report[1]);
	if (pid < 0)
		child->start_error = errno;
	close(report[1]);
	while (read(report[0], &child->start_error, sizeof(child->start_error)) < 0 && errno == EINTR)
		continue;
	close(report[0]);
	return pid;
}

static int wait_for_exit(struct foreground *child, pid_t pid)
{
	double began = steady_seconds();
	int status = EXIT_CANNOT_RUN << 8; /* As waitpid() gives it. musl has no W_EXITCODE(). */

	set_timer(TICK_MICROSECONDS);
	while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
		child->seconds = steady_seconds() - began;
		if (to_forward)
			kill(pid, to_forward);
		to_forward = 0;
		if (child->tick)
			child->tick(child->tick_arg);
	}
	set_timer(0);
	child->seconds = steady_seconds() - began;
	child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	return child->signal ? EXIT_SIGNAL + child->signal : WEXITSTATUS(status);
}

int foreground_run(struct foreground *child)
{
	struct sigaction before[COUNT(watched)];
	int code = EXIT_CANNOT_RUN;

	watch_signals(before);
	pid_t pid = start_child(child);

	if (pid > 0)
		code = wait_for_exit(child, pid);
	restore_signals(before);
	child->interrupt = interrupt;
	if (child->start_error)
		code = child->start_error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	child->exit_code = code;
	return code;
}
