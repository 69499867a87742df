/*
 * Failing closed. Hosts run the command when a hook crashes, is late or exits 1; the one refusal
 * that all of them honour is exit 2 with text on standard error. Everything here is async-signal-safe.
 */
#include "hook/hook.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const bw_event *watched;

static void say(int fd, const char *text)
{
	for (size_t left = strlen(text); left > 0;) {
		ssize_t sent = write(fd, text, left);
		if (sent <= 0)
			return;
		text += sent;
		left -= (size_t)sent;
	}
}

_Noreturn void hook_fail(const char *why)
{
	bool call = watched->type == 0 || watched->type == BW_EVENT_BEFORE_TOOL;
	/* Without the host's word that this is the turn's first Stop, sending back could go on for ever. */
	bool first_stop = watched->type == BW_EVENT_STOP && watched->turn == BW_TURN_FIRST;

	say(STDERR_FILENO, call ? "bw refused this call, because it could not be checked: "
	                        : "bw could not check or record this step: ");
	say(STDERR_FILENO, why);
	say(STDERR_FILENO, ". If that happens again, ask the person to run `bw doctor`.\n");
	if (call || first_stop)
		_exit(2);
	say(STDOUT_FILENO, "{\"systemMessage\":\"bw could not check or record this step. "
	                   "Run `bw status` to see what is unproved, and `bw doctor` for the cause.\"}\n");
	_exit(0);
}

static void on_signal(int number)
{
	/* For these two it is enough that the write fails. SIG_IGN would be handed down to git. */
	if (number == SIGPIPE || number == SIGXFSZ)
		return;
	hook_fail(number == SIGALRM ? "the hook ran out of time" : "the hook crashed");
}

void hook_watch(const bw_event *event, int seconds)
{
	static const int signals[] = { SIGALRM, SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGPIPE, SIGXFSZ };
	static char spare[1 << 17]; /* A stack overflow leaves the handler no other room. */
	bool first = !watched;

	watched = event;
	if (first) {
		struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART };

		sigaltstack(&(stack_t){ .ss_sp = spare, .ss_size = sizeof(spare) }, NULL);
		for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++)
			sigaction(signals[i], &action, NULL);
	}
	alarm((unsigned)seconds);
}
