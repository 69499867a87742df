/*
 * bw-watch: runs one command of the agent's, and tells the recorder how it ended.
 *
 *   bw-watch SHELL PROGRAM [ARGUMENT...]   from a function of the prelude
 *   PROGRAM [ARGUMENT...]                  through a link of that name, such as `git`, first on PATH
 *
 * Whatever goes wrong on our side, the command runs.
 */
#include "base/process.h"
#include "watch.h"

#include <bw/watch.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Longer than the library's own deadline, so this is only for a recorder that is stuck. */
enum { RECORDER_TIMEOUT_MS = 120000, MOST_ROUNDS = 12 };

static const int passed_on[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };
static volatile sig_atomic_t command, signalled;
static int wake[2];

static void on_signal(int number, siginfo_t *info, void *context)
{
	int saved = errno;

	(void)context;
	if (number == SIGCHLD)
		write_all(wake[1], "", 1);
	else
		signalled = 1;
	/* One from the terminal has reached the command too. */
	if (number != SIGCHLD && command > 0 && info->si_pid)
		kill(command, number);
	errno = saved;
}

static bool can_read(int fd)
{
	int ready;

	while ((ready = poll(&(struct pollfd){ fd, POLLIN }, 1, RECORDER_TIMEOUT_MS)) < 0 && errno == EINTR)
		;
	return ready > 0;
}

/* Gives our end of its socket, or -1. It is a grandchild, so that the command never finds a strange child. */
static int start_recorder(const char *self, const char *role, char **argv, int count)
{
	char path[PATH_MAX], **args = (char **)calloc((size_t)count + 4, sizeof(*args)), pid[24];
	int ends[2];

	snprintf(path, sizeof(path), "%.*s/bw-hook-watch", (int)(strrchr(self, '/') - self), self);
	snprintf(pid, sizeof(pid), "%ld", (long)getpid());
	if (!args || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0) {
		free((void *)args);
		return -1;
	}
	memcpy((void *)args, (char *[]){ path, (char *)role, pid }, 3 * sizeof(*args));
	memcpy((void *)(args + 3), (void *)argv, (size_t)count * sizeof(*args));

	pid_t child = fork();

	if (!child && fork() == 0) {
		int null = open("/dev/null", O_WRONLY);

		close(ends[0]);
		if (dup2(ends[1], STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0 &&
		    dup2(null, STDERR_FILENO) >= 0 && setsid() >= 0)
			execv(path, args);
	}
	if (child == 0)
		_exit(0);
	free((void *)args);
	while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
		;
	int ours = fcntl(ends[0], F_DUPFD_CLOEXEC, 10);

	close(ends[0]);
	close(ends[1]);
	return ours;
}

/* Gives a recorder that has answered, or -1. One that dies first gets a second try, lest a repeat go through.
 */
static int ask_recorder(unsigned char *need, const char *self, const char *role, char **argv, int count)
{
	for (int tries = 0; tries < 2; tries++) {
		int recorder = start_recorder(self, role, argv, count);

		if (recorder < 0 || !can_read(recorder))
			break;
		if (read(recorder, need, 1) == 1)
			return recorder;
		close(recorder);
	}
	return -1;
}

static _Noreturn void refuse(int recorder)
{
	char text[4096];

	for (ssize_t got; can_read(recorder) && (got = read(recorder, text, sizeof(text))) > 0;)
		write_all(STDERR_FILENO, text, (size_t)got);
	exit(1);
}

static void catch_signals(void)
{
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NOCLDSTOP }, old;

	sigaction(SIGCHLD, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	for (size_t i = 0; i < sizeof(passed_on) / sizeof(*passed_on); i++)
		if (sigaction(passed_on[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			sigaction(passed_on[i], &action, NULL);
}

/* Gives its status, as waitpid() does. */
static int run_command(const char *file, char **argv, const char *shell)
{
	sigset_t all, before;
	pid_t watcher = getpid();
	int status = 0;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	command = pipe(wake) < 0 ? -1 : fork();
	if (command <= 0) {
		/* With no second process, it simply runs. */
		if (!command) {
			close(wake[0]);
			close(wake[1]);
			process_end_with(watcher, SIGKILL);
			relay_connect();
		}
		sigprocmask(SIG_SETMASK, &before, NULL);
		program_become(file, argv, shell);
	}
	catch_signals();
	sigdelset(&before, SIGCHLD);
	sigprocmask(SIG_SETMASK, &before, NULL);
	relay_detach();
	/* A writer into the command's input must find it closed when the command closes it. */
	if (wake[0] != STDIN_FILENO)
		close(STDIN_FILENO);
	do
		relay_until(wake[0]);
	while (read(wake[0], &byte, 1), waitpid(command, &status, WNOHANG) == 0);
	command = 0;
	relay_finish();
	return status;
}

/* A crash is the command's own failure. Any other signal, or a reader that left, says nothing about it. */
static int proved_exit_code(int status)
{
	int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	bool crashed = number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL ||
	               number == SIGFPE;

	if (signalled || relay_was_cut() || (number && !crashed))
		return -1;
	return number ? 128 + number : WEXITSTATUS(status);
}

/* The next command of the line may depend on the record, so wait until the recorder has gone. */
static void report(int recorder, int status)
{
	size_t len;
	const char *output = relay_output(&len);
	struct watch_end end = { proved_exit_code(status), (int)len };

	if (write_all(recorder, (const char *)&end, sizeof(end)) && write_all(recorder, output, len))
		can_read(recorder);
}

static _Noreturn void end_like(int status)
{
	if (WIFSIGNALED(status)) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
		signal(WTERMSIG(status), SIG_DFL);
		raise(WTERMSIG(status));
	}
	exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

/* git is run too often to ask about each time. */
static bool may_be_side_effect(char **argv)
{
	for (char **word = argv; *word; word++)
		if (!strcmp(*word, "push") || !strcmp(*word, "send-pack"))
			return true;
	return strcmp(argv[0], "git") != 0;
}

/* A version manager's link also takes the next match on PATH, which is ours again. In the end we step aside.
 */
static void count_round(void)
{
	const char *before = getenv("BW_WATCH_ROUND"), *path = getenv("PATH");
	const char *ours = path ? strstr(path, BW_WATCH_LINKS ":") : NULL;
	long round = before ? strtol(before, NULL, 10) + 1 : 1;
	char text[24], *shorter = round >= MOST_ROUNDS && ours ? strdup(path) : NULL;

	snprintf(text, sizeof(text), "%ld", round);
	setenv("BW_WATCH_ROUND", text, 1);
	if (shorter) {
		char *start = shorter + (ours - path);

		while (start > shorter && start[-1] != ':')
			start--;
		ours += strlen(BW_WATCH_LINKS ":");
		memcpy(start, ours, strlen(ours) + 1);
		setenv("PATH", shorter, 1);
		free(shorter);
	}
}

int main(int argc, char **argv)
{
	char self[PATH_MAX] = "", *slash = strrchr(argv[0], '/');
	const char *shell = "/bin/sh";
	unsigned char need = BW_WATCH_NOTHING;

	argv[0] = slash ? slash + 1 : argv[0];

	bool linked = strcmp(argv[0], "bw-watch") != 0;

	if (!linked && argc < 3) {
		fputs("bw-watch is started by bw's prelude, not by hand.\n", stderr);
		return 1;
	}
	if (linked)
		count_round();
	else
		shell = argv[1], argv += 2, argc -= 2;
	bool found = process_own_file(self, sizeof(self));
	const char *file = program_find(argv[0], self);
	int recorder = file && found && (!linked || may_be_side_effect(argv))
	                       ? ask_recorder(&need, self, linked ? "effects" : "all", argv, argc)
	                       : -1;

	if (recorder < 0 || need == BW_WATCH_NOTHING)
		program_become(file, argv, shell);
	if (need == BW_WATCH_REFUSE)
		refuse(recorder);
	if (need == BW_WATCH_OUTPUT)
		relay_open();
	/* `check & kill $!` reaches only the subshell that the function runs in. */
	if (!linked)
		process_end_with(getppid(), SIGTERM);
	int status = run_command(file, argv, shell);

	report(recorder, status);
	end_like(status);
}
