#include "runners/output.h"

#include "base/js.h"
#include "runners/pattern.h"

/* No summary and no test's name is longer. */
#define LONGEST_LINE 1000

/* A prefix names a package, in %[ %], and a script, in %{ %}. */
static const struct {
	const char *pattern;
	bool names_script;
} prefixes[] = {
	{ "%[%w%]:%{%w%}:", true },    /* turbo */
	{ "%[%w%] %{%w%}:", true },    /* pnpm, bun */
	{ "%[%w%]:%{%w%}:%w:", true }, /* The same with a script such as test:unit. */
	{ "%[%w%] %{%w%}:%w:", true },
	{ "[%w]:" }, /* yarn */
	{ "[%i]" },  /* concurrently */
	{ "@%w:" },  /* lerna */
};

static const char *past_escape(const char *at, const char *end)
{
	char kind = ++at < end ? *at++ : 0;

	if (kind == '[') {
		while (at < end && *at >= ' ' && *at < '@')
			at++;
	} else if (kind == ']') {
		while (at < end && *at != '\a' && *at != '\033')
			at++;
		return at < end && *at == '\a' ? at + 1 : at;
	} else if (kind != '(') {
		return at;
	}
	return at < end ? at + 1 : at;
}

/* Writes what a terminal would be left showing. */
static void copy_visible(char *to, const char *at, const char *end)
{
	size_t len = 0;
	bool returned = false;

	while (at < end) {
		if (*at == '\033') {
			at = past_escape(at, end);
			returned |= at[-1] == 'G';
			continue;
		}
		char c = *at++;

		returned |= c == '\r';
		if ((unsigned char)c < ' ' && c != '\t')
			continue;
		len = returned ? 0 : len;
		returned = false;
		if (len < LONGEST_LINE)
			to[len++] = c;
	}
	while (len && (to[len - 1] == ' ' || to[len - 1] == '\t'))
		len--;
	to[len] = 0;
}

static bool is_prefix(const char *text)
{
	struct captures found;

	EACH_ROW(row, prefixes) {
		if (!pattern_matches(&found, row->pattern, text, 0))
			continue;
		if (!row->names_script)
			return true;
		/* `# test: adds` and `Running tests:` are no packages. */
		if ((*text == '@' || *text == '.' || (*text >= 'a' && *text <= 'z')) &&
		    str_among_n(found.name.start, strcspn(found.name.start, ":-"),
		                "test tests unit e2e spec check coverage ci"))
			return true;
	}
	return false;
}

/* A prefix is the line's first word, or its first two. */
static size_t prefix_length(char *line)
{
	size_t len = 0;

	for (int words = 0; words < 2 && line[len] && *line != ' '; words++) {
		len += (size_t)words + strcspn(line + len + words, " ");
		char after = line[len];

		line[len] = 0;
		bool found = strchr(":]", line[len - 1]) && is_prefix(line);

		line[len] = after;
		if (found)
			return len;
	}
	return 0;
}

streams output_streams(scope *s, const char *output, size_t len)
{
	char line[LONGEST_LINE + 1];
	json_t *places = js_object(s, "");
	streams all = { 0 };

	PUSH(s, all, (struct stream){ 0 });
	for (size_t at = 0; at < len;) {
		const char *newline = memchr(output + at, '\n', len - at);
		size_t end = newline ? (size_t)(newline - output) : len, place = 0;

		copy_visible(line, output + at, output + end);
		size_t prefix = prefix_length(line);
		const char *text = line + prefix + (prefix && line[prefix]);

		if (prefix) {
			line[prefix] = 0;
			place = (size_t)js_int(places, line);
		}
		if (prefix && !place) {
			place = all.len;
			js_put(s, places, line, js_integer(s, (int64_t)place));
			PUSH(s, all, (struct stream){ 0 });
		}
		buf_add(s, &all.at[place].lines, text, strlen(text) + 1);
		at = end + 1;
	}
	return all;
}
