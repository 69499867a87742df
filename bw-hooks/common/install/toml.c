/* Our keys in the person's TOML. Ours are marked by a comment, and so is each that they displace. */
#include "install/sync.h"

#define OURS " # set by bw profile"
#define OFFERED " # set by bw install"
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

/* A header, a key with its value, or a line that sets nothing. */
struct statement {
	const char *text, *table;
	const char *path; /* Dotted, from the top. NULL if it sets nothing. */
	bool is_header, is_ours;
};
typedef VEC(struct statement) statements;

/* The dotted key at @p at, without its quotes and spaces. */
static const char *key_at(scope *s, const char *at)
{
	buf key = { 0 };

	while (*at && !strchr("=]#\r\n", *at)) {
		const char *end = *at == '"' || *at == '\'' ? past_string(at) : at + 1;

		for (; at < end; at++)
			if (!strchr(" \t\"'[", *at))
				buf_char(s, &key, *at);
	}
	return buf_text(&key);
}

static statements statements_of(scope *s, const char *text)
{
	statements all = { 0 };
	const char *table = "";

	for (const char *at = text; *at; at += statement_length(at)) {
		const char *whole = str_part(s, at, statement_length(at));
		const char *bare = str_trim(s, str_or(str_after(whole, BYTE_ORDER_MARK), whole)),
		           *key = key_at(s, bare);
		bool is_header = *bare == '[';

		table = is_header ? key : table;
		PUSH(s, all,
		     (struct statement){ whole, table,
		                         !*key                  ? NULL
		                         : is_header || !*table ? key
		                                                : str_fmt(s, "%s.%s", table, key),
		                         is_header, str_ends(bare, OFFERED) });
	}
	return all;
}

static bool is_within(const char *path, const char *table)
{
	const char *rest = str_after(path, table);

	return rest && (!*rest || *rest == '.');
}

bool toml_sets(scope *s, const char *text, const char *key)
{
	statements all = statements_of(s, text);

	EACH(each, all)
		if (each->path && !each->is_header && !each->is_ours && is_within(key, each->path))
			return true;
	return false;
}

/* TOML lets no header add to a table that was written in braces or with dotted keys. */
static bool has_room(scope *s, const char *text, const struct toml_offer *offer)
{
	statements all = statements_of(s, text);
	const char *key;
	json_t *value;

	json_object_foreach(offer->keys, key, value)
		if (toml_sets(s, text, str_fmt(s, "%s.%s", offer->table, key)))
			return false;
	EACH(each, all)
		if (each->is_header
		            ? offer->whole && !each->is_ours && str_eq(each->path, offer->table)
		            : is_within(each->path, offer->table) && !is_within(each->table, offer->table))
			return false;
	return true;
}

static const char *offered_lines(scope *s, json_t *keys, const char *end)
{
	buf lines = { 0 };
	const char *key;
	json_t *value;

	json_object_foreach(keys, key, value)
		buf_fmt(s, &lines, "%s = %s" OFFERED "%s", key, js_dump(s, value), end);
	return buf_text(&lines);
}

static const char *with_offer(scope *s, const char *old, const struct toml_offer *offer, const char *end)
{
	const char *lines = has_room(s, old, offer) ? offered_lines(s, offer->keys, end) : "";
	statements all = statements_of(s, old);
	bool made_by_us = false, has_theirs = false, placed = !*lines;
	buf text = { 0 };

	EACH(each, all) {
		made_by_us |= each->is_header && each->is_ours && str_eq(each->table, offer->table);
		has_theirs |=
		        each->path && !each->is_header && !each->is_ours && str_eq(each->table, offer->table);
	}
	EACH(each, all) {
		bool inside = str_eq(each->table, offer->table);

		if (!offer->keys && offer->whole && made_by_us && each->path &&
		    is_within(each->table, offer->table))
			continue;
		if (!inside || !each->is_ours || (each->is_header && (*lines || has_theirs)))
			buf_str(s, &text, each->text);
		if (inside && each->is_header) {
			buf_str(s, &text, lines);
			placed = true;
		}
	}
	if (!placed)
		buf_fmt(s, &text, "[%s]" OFFERED "%s%s", offer->table, end, lines);
	return buf_text(&text);
}

/* A last line that has no end stays so. */
static const char *with_offers(scope *s, const char *old, const struct toml_offer *offers)
{
	const char *end = strstr(old, "\r\n") ? "\r\n" : "\n",
	           *lacking = !*old || str_ends(old, "\n") ? "" : end;
	const char *text = str_fmt(s, "%s%s", old, lacking);

	for (; offers->table; offers++)
		text = with_offer(s, text, offers, end);
	return str_ends(text, lacking) ? str_part(s, text, strlen(text) - strlen(lacking)) : text;
}

int sync_toml(scope *s, const struct sync *job, const char *name, json_t *wanted,
              const struct toml_offer *offers)
{
	bool any = json_object_size(wanted);
	const char *old;

	if (sync_read(&old, s, target_path(s, job->target, name)))
		return any ? sync_refuse(s, job, name, s->message) : 0;
	const char *text = with_ours(s, old, wanted), *offered = with_offers(s, text, offers);

	if (!str_eq(offered, text) && !target_tracks(s, job->target, name))
		text = offered;
	any |= strstr(text, OFFERED) != NULL;
	if (any)
		TRY(target_exclude(s, job->target, name));
	if (str_eq(text, old))
		return 0;
	TRY(sync_write(s, job, name, text));
	if (!any)
		target_include(s, job->target, name);
	return 0;
}
