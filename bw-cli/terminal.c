#include "terminal.h"

#include "command.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
/* The terminal cuts a long line itself, because only it knows how wide each character is. */
#define WITHOUT_WRAPPING(text) "\033[?7l" text "\033[?7h"

static bool drawn;

void progress(const char *format, ...)
{
	va_list args;

	if (!is_terminal(stderr))
		return;
	va_start(args, format);
	AUTO(free_text) char *text = text_vformat(format, args);
	va_end(args);
	AUTO(free_bw_text) char *safe = must(bw_text_printable(text, strlen(text), false));

	/* Back at the margin, the echo of Ctrl-C cannot spill onto another line. */
	fprintf(stderr, CLEAR_LINE WITHOUT_WRAPPING("%s") "\r", safe);
	drawn = true;
}

void progress_done(void)
{
	if (drawn)
		fputs(CLEAR_LINE, stderr);
	drawn = false;
}

char *prompt(const char *question)
{
	AUTO(free_text) char *line = NULL;
	size_t room = 0;

	fflush(stdout);
	fprintf(stderr, "%s ", question);
	ssize_t len = getline(&line, &room, stdin);

	if (len < 0 || !isatty(STDIN_FILENO))
		fputc('\n', stderr);
	if (len < 0)
		return NULL;
	while (len && isspace((unsigned char)line[len - 1]))
		line[--len] = '\0';
	return text_format("%s", line + strspn(line, " \t"));
}

bool answer_is(const char *answer, const char *word)
{
	return answer && *answer && !strncasecmp(answer, word, strlen(answer));
}
