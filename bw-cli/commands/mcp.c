#include "command.h"
#include "mcp/server.h"
#include "output.h"

enum { LONGEST_MESSAGE = 4 << 20 };

/* Returns the line's whole length, of which @line keeps what fits, or -1 at the end of the input. */
static long read_line(char *line)
{
	long len = 0;
	int c;

	for (; (c = getchar()) != EOF && c != '\n'; len++)
		if (len < LONGEST_MESSAGE)
			line[len] = (char)c;
	line[len < LONGEST_MESSAGE ? len : LONGEST_MESSAGE] = '\0';
	return c == EOF && !len ? -1 : len;
}

static json_t *answer_line(char *line, size_t len)
{
	if (len > LONGEST_MESSAGE)
		return mcp_error(NULL, RPC_BAD_REQUEST, "a message is limited to 4 MiB");
	if (strspn(line, " \t\r") == len)
		return NULL;
	bw_text_mend_json(line, len);

	json_t *message = js_parse(command_scope, line, len, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);

	return message ? mcp_answer(message) : mcp_error(NULL, RPC_UNREADABLE, "this line is not JSON");
}

int run_mcp(const struct call *call)
{
	char *line = scope_alloc(call->s, LONGEST_MESSAGE + 1);
	uint64_t mark = scope_mark(call->s);

	for (long len; (len = read_line(line)) >= 0; scope_rewind(call->s, mark)) {
		const json_t *answer = answer_line(line, (size_t)len);

		if (!answer)
			continue;
		const char *text = js_dump(call->s, answer);

		print_json_text(text, strlen(text));
		end_line();
		if (fflush(stdout))
			return EXIT_NO;
	}
	return EXIT_OK;
}
