#include "line.h"

#include "document.h"
#include "foreground.h"
#include "output.h"
#include "prefix.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Well past the gate's own limit, so that the gate is the one to refuse a long line. */
enum { MOST_INPUT = 4 << 20 };

/* Such as &&, |, ;, (, { and 2>&1. */
static bool is_operator(const char *word)
{
	const char *symbols = word + strspn(word, "0123456789");
	size_t len = strspn(symbols, "&|;<>()");

	if (word[0] && !word[1] && strchr("{}!", word[0]))
		return true;
	return len && !symbols[len + strspn(symbols + len, "0123456789-")];
}

/* The length of the NAME= that @word starts with, if any. Inside quotes it would be no assignment. */
static int assignment_length(const char *word)
{
	int len = 0;

	while (isalnum((unsigned char)word[len]) || word[len] == '_')
		len++;
	return len && word[len] == '=' ? len + 1 : 0;
}

static char *join_words(const char *const *words, size_t *len)
{
	char *line = NULL;
	FILE *stream = must(open_memstream(&line, len));

	for (const char *gap = ""; *words; words++, gap = " ") {
		int bare = is_operator(*words) ? (int)strlen(*words) : assignment_length(*words);
		const char *rest[] = { *words + bare, NULL };
		AUTO(free_bw_text) char *quoted = must(bw_text_quote(rest));

		fprintf(stream, "%s%.*s%s", gap, bare, *words, bare && !*rest[0] ? "" : quoted);
	}
	fclose(stream);
	return must(line);
}

static char *read_line(const struct call *call, size_t *len)
{
	if (call->arg_count > 1)
		return join_words(call->args, len);
	if (!strcmp(call->args[0], "-"))
		return read_stream(stdin, MOST_INPUT, len);
	*len = strlen(call->args[0]);
	return must(strdup(call->args[0]));
}

int judge_line(const struct call *call, view_fn *view)
{
	static const int exit_codes[] = { [BW_DENY] = EXIT_NO, [BW_ASK] = EXIT_ASK, [BW_ALLOW] = EXIT_OK };
	bw_verdict *verdict;
	bw_error *err = NULL;
	size_t len;
	AUTO(free_text) char *line = read_line(call, &len);

	if (ferror(stdin))
		return complain(EXIT_NO, "cannot read the line: %s", strerror(errno));
	AUTO(free_text) char *dir = working_directory();

	if (!dir)
		return EXIT_USAGE;
	if (bw_gate_explain(&verdict, dir, line, len, &err))
		return fail_with(err);
	json_auto_t *reading = document(bw_verdict_json(verdict));
	int code = exit_codes[bw_verdict_decision(verdict)];

	bw_verdict_free(verdict);
	report(call->json, reading, view);
	return code;
}
