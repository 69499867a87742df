#include "ui/screen.h"

#include "command.h"
#include "output.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/select.h>
#include <unistd.h>

enum { ESCAPE_PATIENCE_MS = 50 };

/* These arrive only in screen_wait(), so none finds curses half way through a call, and none is missed. */
static const int requests[] = {
	SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU
};
static const int crashes[] = { SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL };

static pid_t owner;
static void (*on_leaving)(void);
static sigset_t while_waiting;

static void leave(void)
{
	/* A child inherits the handlers, but not the screen. */
	if (getpid() != owner)
		return;
	on_leaving();
	endwin();
}

static void on_fatal_signal(int number)
{
	leave();
	raise(number);
}

static void on_child(int number)
{
	(void)number;
}

static void catch_fatal(int number)
{
	struct sigaction before;

	sigaction(number, NULL, &before);
	if (before.sa_handler == SIG_DFL)
		sigaction(number,
		          &(struct sigaction){ .sa_handler = on_fatal_signal,
		                               .sa_flags = SA_RESETHAND | SA_NODEFER },
		          NULL);
}

static void watch_signals(void)
{
	sigset_t held;

	sigemptyset(&held);
	sigaddset(&held, SIGCHLD);
	sigaddset(&held, SIGWINCH);
	for (size_t i = 0; i < COUNT(requests); i++) {
		sigaddset(&held, requests[i]);
		catch_fatal(requests[i]);
	}
	for (size_t i = 0; i < COUNT(crashes); i++)
		catch_fatal(crashes[i]);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = on_child }, NULL);
	sigprocmask(SIG_BLOCK, &held, NULL);
	sigemptyset(&while_waiting);
}

/* Like the other commands, this one writes UTF-8 whatever the locale says. */
static bool use_utf8(void)
{
	static const char *const locales[] = { "", "C.UTF-8", "en_US.UTF-8" };

	for (size_t i = 0; i < COUNT(locales); i++)
		if (setlocale(LC_CTYPE, locales[i]) && !strcmp(nl_langinfo(CODESET), "UTF-8"))
			return true;
	return false;
}

int screen_open(void (*farewell)(void))
{
	if (!is_terminal(stdout) || !isatty(STDIN_FILENO))
		return complain(EXIT_NO, "the workspace needs a terminal. `bw status` prints plain text.");
	if (!use_utf8())
		return complain(EXIT_NO,
		                "the workspace needs a UTF-8 locale. Set LANG to one from `locale -a`.");
	on_leaving = farewell;
	watch_signals();
	/* Curses would believe these two over the terminal, and so miss every resize. */
	unsetenv("LINES");
	unsetenv("COLUMNS");
	if (!newterm(NULL, stdout, stdin))
		return complain(EXIT_NO,
		                "this system does not know the terminal type in TERM. Try TERM=xterm.");
	owner = getpid();
	atexit(leave);
	cbreak();
	noecho();
	nodelay(stdscr, true);
	keypad(stdscr, true);
	set_escdelay(ESCAPE_PATIENCE_MS);
	curs_set(0);
	return EXIT_OK;
}

bool screen_wait(double seconds)
{
	struct timespec timeout = { (time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9) };
	fd_set keys;

	FD_ZERO(&keys);
	FD_SET(STDIN_FILENO, &keys);
	return pselect(STDIN_FILENO + 1, &keys, NULL, NULL, &timeout, &while_waiting) <= 0 ||
	       isatty(STDIN_FILENO);
}

int screen_key(void)
{
	wint_t key;
	int kind = get_wch(&key);

	if (kind == ERR)
		return NO_KEY;
	if (kind == KEY_CODE_YES)
		return key == KEY_ENTER ? '\n' : SPECIAL((int)key);
	return key == '\b' || key == '\x7f' ? SPECIAL(KEY_BACKSPACE) : (int)key;
}
