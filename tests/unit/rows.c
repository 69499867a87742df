#include "rows.h"

#include "base/text.h"

#include <stddef.h>
#include <stdlib.h>

/* cmocka.h needs the standard headers before it. */
#include <cmocka.h>

struct row_case {
	scope *s;
	const struct row *row;
	answer_fn *answer;
};

static void check_row(void **state)
{
	const struct row_case *test = *state;

	assert_string_equal(str_or(test->answer(test->s, test->row->given), "(null)"), test->row->want);
}

int rows_run(const char *group, const struct row *rows, size_t count, answer_fn *answer)
{
	scope *volatile s = scope_new();

	if (!s || setjmp(s->escape))
		abort();
	struct CMUnitTest *tests = scope_alloc(s, count * sizeof(*tests));

	for (size_t i = 0; i < count; i++) {
		struct row_case *test = NEW(s, struct row_case);

		*test = (struct row_case){ s, &rows[i], answer };
		tests[i] =
		        (struct CMUnitTest){ str_fmt(s, "%s: %s", group, text_brief(s, rows[i].given, 100)),
			                     check_row, .initial_state = test };
	}
	int failed = _cmocka_run_group_tests(group, tests, count, NULL, NULL);

	scope_free(s);
	return failed;
}

const char *repeated(scope *s, const char *text, size_t times)
{
	buf all = { 0 };

	while (times--)
		buf_str(s, &all, text);
	return buf_text(&all);
}
