/* Our top-level keys in the person's TOML. Ours are marked by a comment, and so is each that they displace.
 */
#include "install/sync.h"

#define OURS " # set by bw profile"
#define DISPLACED "# displaced by bw profile: "

static size_t line_length(const char *line)
{
	size_t len = strcspn(line, "\n");

	return len + (line[len] != '\0');
}

static const char *past_string(const char *at)
{
	size_t quotes = at[1] == *at && at[2] == *at ? 3 : 1;
	const char *end = at + quotes;

	while (*end && strncmp(end, at, quotes) != 0)
		end += *at == '"' && *end == '\\' && end[1] ? 2 : 1;
	/* A long string may end in quotes of its own. */
	while (quotes == 3 && *end && end[3] == *at)
		end++;
	return *end ? end + quotes : end;
}

/* Up to the first line end that is outside strings and brackets. */
static size_t statement_length(const char *start)
{
	const char *at = start;

	for (int depth = 0; *at && (*at != '\n' || depth > 0);) {
		depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
		at = *at == '"' || *at == '\'' ? past_string(at)
		     : *at == '#'              ? at + strcspn(at, "\n")
		                               : at + 1;
	}
	return (size_t)(at - start) + (*at != '\0');
}

static bool sets_one_of(const char *statement, const json_t *wanted)
{
	const char *key = statement + strspn(statement, " \t\"'");
	size_t len = strcspn(key, " \t\"'=\n");

	return json_object_getn(wanted, key, len) && key[len + strspn(key + len, " \t\"'")] == '=';
}

static const char *without_ours(scope *s, const char *text)
{
	buf bare = { 0 };

	for (const char *line = text; *line; line += line_length(line)) {
		const char *kept = str_or(str_after(line, DISPLACED), line);

		if (!str_ends(str_part(s, line, strcspn(line, "\r\n")), OURS))
			buf_add(s, &bare, kept, line_length(kept));
	}
	return buf_text(&bare);
}

static const char *with_ours(scope *s, const char *old, json_t *wanted)
{
	const char *body = str_or(str_after(old, BYTE_ORDER_MARK), old), *at = without_ours(s, body), *key;
	buf text = { 0 };
	json_t *value;

	buf_add(s, &text, old, (size_t)(body - old));
	json_object_foreach(wanted, key, value)
		buf_fmt(s, &text, "%s = %s" OURS "%s", key, js_dump(s, value),
		        strstr(old, "\r\n") ? "\r\n" : "\n");
	while (*at && at[strspn(at, " \t")] != '[') {
		const char *end = at + statement_length(at), *lead = sets_one_of(at, wanted) ? DISPLACED : "";

		for (; at < end; at += line_length(at))
			buf_fmt(s, &text, "%s%.*s", lead, (int)line_length(at), at);
	}
	return str_fmt(s, "%s%s", buf_text(&text), at);
}

int sync_toml(scope *s, const struct sync *job, const char *name, json_t *wanted)
{
	bool any = json_object_size(wanted);
	const char *old;

	if (sync_read(&old, s, target_path(s, job->target, name)))
		return any ? sync_refuse(s, job, name, s->message) : 0;
	const char *text = with_ours(s, old, wanted);

	if (any)
		TRY(target_exclude(s, job->target, name));
	if (str_eq(text, old))
		return 0;
	TRY(sync_write(s, job, name, text));
	if (!any)
		target_include(s, job->target, name);
	return 0;
}
