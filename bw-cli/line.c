#include "line.h"

#include "base/text.h"
#include "output.h"
#include "prefix.h"

#include <ctype.h>
#include <errno.h>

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

static buf read_line(const struct call *call)
{
	buf line = { 0 };

	if (call->arg_count == 1 && str_eq(call->args[0], "-"))
		return read_rest(stdin, MOST_INPUT);
	EACH(word, call->line.operands) {
		int bare = call->arg_count == 1 || is_operator(*word) ? (int)strlen(*word)
		                                                      : assignment_length(*word);
		bool whole = !(*word)[bare] && (bare || call->arg_count == 1);

		buf_fmt(call->s, &line, "%s%.*s%s", line.len ? " " : "", bare, *word,
		        whole ? "" : text_quote_all(call->s, LIST(*word + bare)));
	}
	return line;
}

int judge_line(const struct call *call, view_fn *view)
{
	static const int exit_codes[] = { [BW_DENY] = EXIT_NO, [BW_ASK] = EXIT_ASK, [BW_ALLOW] = EXIT_OK };
	bw_verdict *verdict;
	bw_error *err = NULL;
	buf line = read_line(call);

	if (ferror(stdin))
		return complain(EXIT_NO, "cannot read the line: %s", strerror(errno));
	const char *dir = working_directory();

	if (!dir)
		return EXIT_USAGE;
	if (bw_gate_explain(&verdict, dir, line.at, line.len, &err))
		return fail_with(err);
	json_t *reading = parse_answer(bw_verdict_json(verdict));
	int code = exit_codes[bw_verdict_decision(verdict)];

	bw_verdict_free(verdict);
	report_answer(call, reading, view);
	return code;
}
