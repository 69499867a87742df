#include "terminal.h"

#include "base/platform.h"
#include "base/text.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <strings.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
/* The terminal cuts a long line itself, because only it knows how wide each character is. */
#define WITHOUT_WRAPPING(text) "\033[?7l" text "\033[?7h"

static atomic_bool drawn;

/* It runs until its pipe is closed. */
static struct {
	bool running;
	pthread_t thread;
	int pipe[2];
} ticker;

void progress(const char *format, ...)
{
	if (!is_terminal(stderr))
		return;
	const char *text = FORMATTED(format);

	/* Back at the margin, the echo of Ctrl-C cannot spill onto another line. */
	fprintf(stderr, CLEAR_LINE WITHOUT_WRAPPING("%s") "\r",
	        text_printable(command_scope, text, strlen(text), false));
	drawn = true;
}

void progress_done(void)
{
	if (drawn)
		fputs(CLEAR_LINE, stderr);
	drawn = false;
}

/* A line that says more than this one is left alone. */
static void *tick(void *unused)
{
	int seconds = 0;

	while (!poll(&(struct pollfd){ ticker.pipe[0], POLLIN }, 1, 1000) && !drawn)
		fprintf(stderr, CLEAR_LINE WITHOUT_WRAPPING("Still working: %ds") "\r", ++seconds);
	if (seconds && !drawn)
		fputs(CLEAR_LINE, stderr);
	return unused;
}

void progress_clock_start(void)
{
	sigset_t all, before;

	if (drawn || !is_terminal(stderr) || platform_pipe(ticker.pipe))
		return;
	/* Signals stay with the thread that expects them. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	ticker.running = !pthread_create(&ticker.thread, NULL, tick, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!ticker.running)
		close(ticker.pipe[0]), close(ticker.pipe[1]);
}

void progress_clock_stop(void)
{
	if (!ticker.running)
		return;
	close(ticker.pipe[1]);
	pthread_join(ticker.thread, NULL);
	close(ticker.pipe[0]);
	ticker.running = false;
}

const char *prompt(const char *question)
{
	buf line = { 0 };

	fflush(stdout);
	fprintf(stderr, "%s ", question);
	for (int c = 0; c != '\n' && (c = getchar()) != EOF;)
		buf_char(command_scope, &line, (char)c);
	if (!line.len || !isatty(STDIN_FILENO))
		fputc('\n', stderr);
	return line.len ? str_trim(command_scope, line.at) : NULL;
}

bool answer_is(const char *answer, const char *word)
{
	return answer && *answer && !strncasecmp(answer, word, strlen(answer));
}
