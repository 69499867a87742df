#include "hosts/settings.h"

#include "document.h"
#include "hosts/disk.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

/* Overwrite comments with spaces, so that a fault keeps its line number. Returns whether there were any. */
static bool blank_comments(char *text)
{
	bool found = false, quoted = false;

	for (char *at = text; *at; at++) {
		if (quoted && *at == '\\' && at[1])
			at++;
		else if (*at == '"')
			quoted = !quoted;
		if (quoted || *at != '/' || (at[1] != '/' && at[1] != '*'))
			continue;
		const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
		const char *end = close ? close + 2 : at[1] == '/' ? at + strcspn(at, "\n") : at;

		found = true;
		for (char *inside = at; inside < end; inside++)
			*inside = *inside == '\n' ? '\n' : ' ';
	}
	return found;
}

/* Hosts keep switches among the events, whose names start with a capital. */
static bool well_shaped(const json_t *settings)
{
	json_t *events = json_object_get(settings, "hooks"), *groups;
	const char *event;

	json_object_foreach(events, event, groups)
		if (*event >= 'A' && *event <= 'Z' && !json_is_array(groups))
			return false;
	return json_is_object(settings) && (!events || json_is_object(events));
}

json_t *settings_parse(char **why, const char *text)
{
	static const char mark[] = "\xef\xbb\xbf";
	AUTO(free_text) char *bare = text_format("%s", text + (strncmp(text, mark, 3) ? 0 : 3));
	bool commented = blank_comments(bare);
	json_error_t fault;
	json_auto_t *settings = bare[strspn(bare, SPACE)]
	                                ? json_loads(bare, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &fault)
	                                : must(json_object());

	*why = NULL;
	/* The parser's own message quotes the file, which may hold a key. */
	if (!settings && json_error_code(&fault) == json_error_duplicate_key)
		*why = text_format("line %d repeats a key", fault.line);
	else if (!settings)
		*why = text_format("line %d is not valid JSON", fault.line);
	else if (!well_shaped(settings))
		*why = text_format("it is not an object whose \"hooks\" hold a list for each event");
	if (*why)
		return NULL;
	if (commented)
		*why = text_format("it has comments, which would be lost");
	return json_incref(settings);
}

json_t *settings_load(const char *path)
{
	AUTO(free_text) char *text = disk_read(path);
	AUTO(free_text) char *why = NULL;

	return text ? settings_parse(&why, text) : NULL;
}

/* Qwen Code stamps each file that it reads with a "$version", which is nobody's setting. */
bool settings_are_empty(const json_t *settings)
{
	return json_object_size(settings) <= (json_object_get(settings, "$version") ? 1 : 0);
}

/* With the fewest digits that read back the same, so that 0.7 does not become 0.69999999999999996. */
static char *dump(const json_t *settings)
{
	for (int digits = 15;; digits++) {
		char *text = must(json_dumps(settings, JSON_INDENT(1) | JSON_REAL_PRECISION(digits)));
		json_auto_t *again = json_loads(text, JSON_ALLOW_NUL, NULL);

		if (digits == 17 || json_equal(again, settings))
			return text;
		free(text);
	}
}

char *settings_text(const json_t *settings, const char *before)
{
	AUTO(free_text) char *plain = dump(settings);
	const char *second = before + strcspn(before, "\n"), *end = strstr(before, "\r\n") ? "\r\n" : "\n";
	const char *indent = second + strspn(second, "\r\n");
	int width = (int)strspn(indent, " \t");
	char *text = NULL;
	size_t len;
	FILE *out = must(open_memstream(&text, &len));

	for (const char *line = plain; *line; line += *line == '\n') {
		for (; *line == ' '; line++)
			fprintf(out, "%.*s", width ? width : 2, width ? indent : "  ");
		fwrite(line, 1, strcspn(line, "\n"), out);
		fputs(end, out);
		line += strcspn(line, "\n");
	}
	return must(fclose(out) ? NULL : text);
}

char *hook_line(const struct host *host, const char *hook, const char *event)
{
	AUTO(free_bw_text)
	char *command = must(bw_text_quote(hook ? (const char *[]){ hook, event, NULL }
	                                        : (const char *[]){ "bw", "hook", host->name, event, NULL }));
	/* A host runs the tool when its hook is missing or crashes. This form suits every login shell. */
	const char *otherwise = " || sh -c 'echo bw did not admit this call. If no cause is given, ask the "
	                        "person to run: bw doctor >&2; exit 2'";

	return text_format("BW_HOST_PID=$PPID %s%s", command,
	                   strcmp(event, host->before_tool) ? "" : otherwise);
}

bool names_our_hook(const struct host *host, const char *text)
{
	AUTO(free_text) char *on_path = text_format("$PPID bw hook %s ", host->name);

	return strstr(text, on_path) || (strstr(text, "BW_HOST_PID=") && strstr(text, host->hook));
}

void settings_fill(json_t *ours, const struct host *host, const char *hook)
{
	const char *event;
	json_t *groups;

	json_object_foreach(member(ours, "hooks"), event, groups) {
		AUTO(free_text) char *line = hook_line(host, hook, event);
		json_t *command = json_array_get(member(json_array_get(groups, 0), "hooks"), 0);

		json_object_set_new(command, "command", json_text(line));
	}
}

/* Returns whether that left the group empty. */
static bool drop_ours(json_t *group, const struct host *host)
{
	json_t *commands = member(group, "hooks");
	size_t before = json_array_size(commands);

	for (size_t i = before; i-- > 0;)
		if (names_our_hook(host, text_at(json_array_get(commands, i), "command")))
			json_array_remove(commands, i);
	return before && !json_array_size(commands);
}

/* Our group keeps its place, because Codex remembers a review by position. */
static void merge_event(json_t *groups, const struct host *host, json_t *wanted)
{
	for (size_t i = 0; i < json_array_size(groups);) {
		if (!drop_ours(json_array_get(groups, i), host)) {
			i++;
		} else if (wanted) {
			json_array_set(groups, i++, wanted);
			wanted = NULL;
		} else {
			json_array_remove(groups, i);
		}
	}
	if (wanted)
		json_array_append(groups, wanted);
}

json_t *settings_merge(const json_t *settings, const struct host *host, const json_t *ours)
{
	json_t *merged = must(json_deep_copy(settings)), *wanted = member(ours, "hooks"), *groups;
	bool had_events = json_object_size(member(merged, "hooks"));
	const char *event;
	void *next;

	if (wanted && !member(merged, "hooks"))
		json_object_set_new(merged, "hooks", json_object());
	json_t *events = member(merged, "hooks");

	json_object_foreach(wanted, event, groups)
		if (!json_object_get(events, event))
			json_object_set_new(events, event, json_array());
	json_object_foreach_safe(events, next, event, groups) {
		bool had_groups = json_array_size(groups);

		merge_event(groups, host, json_array_get(json_object_get(wanted, event), 0));
		if (had_groups && !json_array_size(groups))
			json_object_del(events, event);
	}
	if (had_events && !json_object_size(events))
		json_object_del(merged, "hooks");
	return merged;
}
