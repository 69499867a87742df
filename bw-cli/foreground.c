#include "foreground.h"

#include "command.h"
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TICK_MICROSECONDS = 100000, STREAMS = 3 };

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
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

char *read_stream(FILE *stream, size_t limit, size_t *len)
{
	char *text = NULL;
	size_t used = 0, room = 0;

	while (used == room && (!text || room < limit)) {
		room = room < limit / 2 && limit - 2 * room > BUFSIZ ? 2 * room + BUFSIZ : limit;
		text = must(realloc(text, room + 1));
		used += fread(text + used, 1, room - used, stream);
	}
	text[used] = '\0';
	if (len)
		*len = used;
	return text;
}

/* Files, not pipes: neither side can block the other, and a lingering grandchild holds nothing up. */
static int open_streams(FILE **streams, const struct foreground *child)
{
	for (int fd = 0; fd < STREAMS; fd++) {
		if (fd == STDIN_FILENO ? !child->input : !child->capture)
			continue;
		if (!(streams[fd] = tmpfile()))
			return errno;
		fcntl(fileno(streams[fd]), F_SETFD, FD_CLOEXEC);
	}
	if (child->input && (fputs(child->input, streams[0]) < 0 || fseek(streams[0], 0, SEEK_SET)))
		return errno;
	return 0;
}

static char *take_output(FILE *stream)
{
	if (!stream || fseek(stream, 0, SEEK_SET))
		return text_format("%s", "");
	return read_stream(stream, SIZE_MAX - 1, NULL);
}

static _Noreturn void become(const struct foreground *child, FILE **streams, int report)
{
	for (int fd = 0; fd < STREAMS; fd++) {
		FILE *stream = fd != STDIN_FILENO && child->log ? child->log : streams[fd];

		if (stream)
			dup2(fileno(stream), fd);
	}
	if (!child->dir || !chdir(child->dir))
		execvp(child->argv[0], (char *const *)child->argv);
	int why = errno;

	_exit(write(report, &why, sizeof(why)) < 0 ? EXIT_CANNOT_RUN : EXIT_NOT_FOUND);
}

/* Returns the child's pid, or -1. A pipe that exec closes tells a failure to start from an exit code. */
static pid_t start(struct foreground *child, FILE **streams)
{
	int report[2];

	if (pipe(report)) {
		child->start_error = errno;
		return -1;
	}
	fcntl(report[0], F_SETFD, FD_CLOEXEC);
	fcntl(report[1], F_SETFD, FD_CLOEXEC);
	fflush(NULL);
	pid_t pid = fork();

	if (pid == 0)
		become(child, streams, report[1]);
	if (pid < 0)
		child->start_error = errno;
	close(report[1]);
	while (read(report[0], &child->start_error, sizeof(child->start_error)) < 0 && errno == EINTR)
		continue;
	close(report[0]);
	return pid;
}

static int await(struct foreground *child, pid_t pid)
{
	double began = steady_seconds();
	int status = W_EXITCODE(EXIT_CANNOT_RUN, 0);

	set_timer(TICK_MICROSECONDS);
	while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
		child->seconds = steady_seconds() - began;
		child->timed_out = child->timeout_ms && child->seconds * 1000 >= child->timeout_ms;
		if (child->timed_out || to_forward)
			kill(pid, child->timed_out ? SIGKILL : to_forward);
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
	FILE *streams[STREAMS] = { 0 };
	struct sigaction before[COUNT(watched)];
	int code = EXIT_CANNOT_RUN;

	watch_signals(before);
	child->start_error = open_streams(streams, child);
	pid_t pid = child->start_error ? -1 : start(child, streams);

	if (pid > 0)
		code = await(child, pid);
	restore_signals(before);
	child->interrupt = interrupt;
	if (child->capture) {
		child->out = take_output(streams[STDOUT_FILENO]);
		child->err = take_output(streams[STDERR_FILENO]);
	}
	for (int fd = 0; fd < STREAMS; fd++)
		if (streams[fd])
			fclose(streams[fd]);
	if (child->start_error)
		code = child->start_error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	child->exit_code = code;
	return code;
}

void foreground_release(struct foreground *child)
{
	free(child->out);
	free(child->err);
	child->out = child->err = NULL;
}
