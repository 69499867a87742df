#include "base/text.h"

#include "base/clock.h"
#include "base/patch.h"

#include <bw/text.h>

static int printable(char **out, const char *text, size_t len, int keep_lines)
{
	SCOPE_ENTER(s, NULL);
	const char *safe = text_printable(s, text, len, keep_lines);

	return scope_give(s, 0, out, &safe, NULL);
}

char *bw_text_printable(const char *text, size_t len, int keep_lines)
{
	char *out = NULL;

	printable(&out, text, len, keep_lines);
	return out;
}

static int quote(char **out, const char *const *words)
{
	SCOPE_ENTER(s, NULL);
	const char *line = text_quote_all(s, words);

	return scope_give(s, 0, out, &line, NULL);
}

char *bw_text_quote(const char *const *words)
{
	char *out = NULL;

	quote(&out, words);
	return out;
}

void bw_text_mend_json(char *json, size_t len)
{
	text_mend_json(json, len);
}

const char *bw_text_nearest(const char *word, const char *const *names)
{
	return text_nearest(word, names);
}

const char *bw_text_patch_path(size_t *len, const char *patch)
{
	return patch_path(len, patch);
}

int bw_text_parse_time(long long *ms, const char *text)
{
	int64_t when;
	bool clear = clock_parse(&when, text);

	*ms = clear ? when : 0;
	return clear ? 0 : BW_EINVAL;
}
