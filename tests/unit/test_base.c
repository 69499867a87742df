/* Canonical JSON, dates, escapes and paths. */
#include "base/canonical.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "rows.h"

#include <stdlib.h>
#include <time.h>

static const char *in_order(scope *s, const char *given)
{
	return canonical_text(s, given, strlen(given), "hash");
}

static const struct row canonical_texts[] = {
	{ "{\"b\":[{\"d\":1,\"c\":-2.5e-7}],\"a\":null}", "{\"a\":null,\"b\":[{\"c\":-2.5e-7,\"d\":1}]}" },
	{ "{\"a\":1,\"10\":2,\"9\":3,\"01\":4,\"\":5}", "{\"9\":3,\"10\":2,\"\":5,\"01\":4,\"a\":1}" },
	{ "{\"4294967295\":1,\"4294967294\":2,\"1a\":3}", "{\"4294967294\":2,\"1a\":3,\"4294967295\":1}" },
	{ "{\"ﬁ\":1,\"😀\":2,\"é\":3,\"Z\":4,\"\\n\":5}", "{\"\\n\":5,\"Z\":4,\"é\":3,\"😀\":2,\"ﬁ\":1}" },
	{ "{\"hash\":\"x\",\"data\":{\"hash\":\"y\"},\"hashes\":1}",
	  "{\"data\":{\"hash\":\"y\"},\"hashes\":1}" },
	{ "[\"\\ud800\",\"\\u001B\",\"\\\\u001B\"]", "[\"\\ud800\",\"\\u001b\",\"\\\\u001B\"]" },
	{ "{\"a\": 1}", "(null)" },
	{ "{\"a\":1}x", "(null)" },
	{ "{\"a\":\"b", "(null)" },
	{ "[1,]", "(null)" },
	{ "", "(null)" },
};

static const char *rewritten(scope *s, const char *given)
{
	return canonical(s, js_parse_foreign(s, given, strlen(given)));
}

static const struct row canonical_values[] = {
	{ "{ \"b\": \"\\/\\u00e9\\u007f\", \"a\": \"\\u001F\\b\" }",
	  "{\"a\":\"\\u001f\\b\",\"b\":\"/é\177\"}" },
	{ "[\"\\ud83d\\ude00\", \"\\ud83d\", \"\\\\ud83d\"]", "[\"😀\",\"�\",\"\\\\ud83d\"]" },
	{ "\357\273\277[\"\377\"]", "[\"?\"]" },
};

static const char *moment(scope *s, const char *given)
{
	int64_t ms;

	return clock_parse(&ms, given) ? clock_format(s, ms) : "invalid";
}

/* The local zone is two hours east of UTC. */
static const struct row dates[] = {
	{ "2028-02-29", "2028-02-29T00:00:00.000Z" },
	{ "2027-01-31T18:04:05.6789Z", "2027-01-31T18:04:05.678Z" },
	{ "2027-01-31t18:04z", "2027-01-31T18:04:00.000Z" },
	{ "2027-01-31 18:00:00 UTC", "2027-01-31T18:00:00.000Z" },
	{ "2027-01-31T18:00:00+05:30", "2027-01-31T12:30:00.000Z" },
	{ "2027-01-31T18:00-0800", "2027-02-01T02:00:00.000Z" },
	{ "2027-01-31T18:00", "2027-01-31T16:00:00.000Z" },
	{ "1969-12-31T23:59:59.5Z", "1969-12-31T23:59:59.500Z" },
	{ "2027-02-29", "invalid" },
	{ "2027-13-01", "invalid" },
	{ "2027-01-00", "invalid" },
	{ "2027-01-31T24:00Z", "invalid" },
	{ "2027-01-31T18:00Zulu", "invalid" },
	{ "01/02/2027", "invalid" },
	{ "foo 1", "invalid" },
	{ "", "invalid" },
};

static const char *printable(scope *s, const char *given)
{
	return text_printable(s, given, strlen(given), false);
}

static const struct row escapes[] = {
	{ "café 😀", "café 😀" },
	{ "\033[2J\r\n\t", "\\x1b[2J\\x0d\\n\\t" },
	{ "\302\233\342\200\250", "\\u009b\\u2028" },
	{ "\377\300\257", "\\xff\\xc0\\xaf" },
	{ "\355\240\200", "\\xed\\xa0\\x80" },
	{ "cut \342\202", "cut \\xe2\\x82" },
};

static const char *brief(scope *s, const char *given)
{
	return text_brief(s, given, 4);
}

static const struct row briefs[] = {
	{ "abcd", "abcd" },
	{ "abcde", "abcd..." },
	{ "abcé", "abc..." },
};

static const struct row quotes[] = {
	{ "src/a.c", "src/a.c" },
	{ "", "''" },
	{ "it's $x", "'it'\\''s $x'" },
	{ "~", "'~'" },
};

static const char *suggestion(scope *s, const char *given)
{
	strs names = strs_split(s, "test lint typecheck", " ");

	return text_suggest(s, given, &names);
}

static const struct row suggestions[] = {
	{ "tset", "; did you mean \"test\"?" },
	{ "Type-Check", "; did you mean \"typecheck\"?" },
	{ "docs", "; use one of: test, lint, typecheck" },
};

static const struct row clean_paths[] = {
	{ "a//b/./c/", "a/b/c" }, { "a/..", "." }, { "../a/../../b", "../../b" },
	{ "/../a/..", "/" },      { "", "." },
};

static const char *matches(scope *s, const char *given)
{
	strs pair = strs_split(s, given, " ");

	return path_matches(pair.at[0], pair.at[1]) ? "yes" : "no";
}

static const struct row path_patterns[] = {
	{ "docs/a.md docs", "yes" },    { "docs2/a.md docs", "no" },         { "docs/deep/a.md *.md", "yes" },
	{ "src/a.md docs/*.md", "no" }, { "app/[id]/a.ts app/[id]", "yes" },
};

int main(void)
{
	setenv("TZ", "EAST-2", 1);
	tzset();
	return RUN_ROWS(canonical_texts, in_order) + RUN_ROWS(canonical_values, rewritten) +
	               RUN_ROWS(dates, moment) + RUN_ROWS(escapes, printable) + RUN_ROWS(briefs, brief) +
	               RUN_ROWS(quotes, text_quote) + RUN_ROWS(suggestions, suggestion) +
	               RUN_ROWS(clean_paths, path_clean) + RUN_ROWS(path_patterns, matches) >
	       0;
}
