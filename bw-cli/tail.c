#include "tail.h"

#include "output.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TAIL_BYTES = 4096 };

/* Drop colour codes, and lines that a carriage return overwrote. Returns the new length. */
static size_t flatten(char *text, size_t len)
{
	size_t kept = 0, line = 0;
	bool overwrite = false;

	for (size_t i = 0; i < len; i++) {
		if (text[i] == '\033' && i + 1 < len && text[i + 1] == '[') {
			for (i += 2; i < len && text[i] >= ' ' && text[i] < '@';)
				i++;
			continue;
		}
		if (overwrite && text[i] != '\n' && text[i] != '\r')
			kept = line;
		overwrite = text[i] == '\r';
		if (!overwrite)
			text[kept++] = text[i];
		if (text[i] == '\n')
			line = kept;
	}
	return kept;
}

char *log_tail(int fd, int lines)
{
	char text[TAIL_BYTES];
	struct stat file;
	off_t from = !fstat(fd, &file) && file.st_size > TAIL_BYTES ? file.st_size - TAIL_BYTES : 0;
	ssize_t got = pread(fd, text, sizeof(text), from);
	size_t end = flatten(text, got > 0 ? (size_t)got : 0);

	while (end && isspace((unsigned char)text[end - 1]))
		end--;
	size_t start = end;

	while (start && (text[start - 1] != '\n' || --lines > 0))
		start--;
	return must(bw_text_printable(text + start, end - start, true));
}
