#include "terminal.h"

#include "base/text.h"

#include <strings.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
/* The terminal cuts a long line itself, because only it knows how wide each character is. */
#define WITHOUT_WRAPPING(text) "\033[?7l" text "\033[?7h"

static bool drawn;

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
