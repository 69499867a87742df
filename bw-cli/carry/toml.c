/*
 * Our top-level keys in the person's TOML.
 * Ours are marked by a comment, and so is each that they displace.
 */
#include "carry/job.h"

#include <errno.h>
#include <string.h>

#define OURS " # set by bw profile"
#define DISPLACED "# displaced by bw profile: "
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static size_t prefix_length(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? 0 : strlen(prefix);
}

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

static char *without_ours(const char *text)
{
	char *bare = NULL;
	size_t size;
	FILE *out = must(open_memstream(&bare, &size));

	for (const char *line = text; *line; line += line_length(line)) {
		size_t len = strcspn(line, "\r\n"), skipped = prefix_length(line, DISPLACED);

		if (len < strlen(OURS) || !prefix_length(line + len - strlen(OURS), OURS))
			fwrite(line + skipped, 1, line_length(line) - skipped, out);
	}
	return must(fclose(out) ? NULL : bare);
}

static char *with_ours(const char *old, json_t *wanted)
{
	size_t mark = prefix_length(old, BYTE_ORDER_MARK), size;
	AUTO(free_text) char *bare = without_ours(old + mark);
	const char *key, *at = bare;
	char *text = NULL;
	FILE *out = must(open_memstream(&text, &size));
	json_t *value;

	fwrite(old, 1, mark, out);
	json_object_foreach(wanted, key, value) {
		AUTO(free_text) char *line = quoted_line(key, " = ", json_string_value(value));

		fprintf(out, "%.*s" OURS "%s", (int)strlen(line) - 1, line,
		        strstr(old, "\r\n") ? "\r\n" : "\n");
	}
	while (*at && at[strspn(at, " \t")] != '[') {
		const char *end = at + statement_length(at), *lead = sets_one_of(at, wanted) ? DISPLACED : "";

		for (; at < end; at += line_length(at))
			fprintf(out, "%s%.*s", lead, (int)line_length(at), at);
	}
	fputs(at, out);
	return must(fclose(out) ? NULL : text);
}

int toml_carry(const struct job *job, const char *name, json_t *wanted)
{
	AUTO(free_text) char *old = job_read(job, name);
	bool any = json_object_size(wanted);

	if (!old)
		return any ? job_refuse(job, name, strerror(errno)) : EXIT_OK;

	AUTO(free_text) char *text = with_ours(old, wanted);

	if (any && site_hide(job->host, job->site, name, true))
		return EXIT_NO;
	if (!strcmp(text, old))
		return EXIT_OK;
	if (job_write(job, name, text))
		return EXIT_NO;
	return any ? EXIT_OK : site_hide(job->host, job->site, name, false);
}
