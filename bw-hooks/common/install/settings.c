#include "install/settings.h"

#include "base/text.h"

/* Overwrite comments with spaces, so that a fault keeps its line number. Returns whether there were any. */
static bool blank_comments(char *text)
{
	bool any = false, quoted = false;

	for (char *at = text; *at; at++) {
		if (quoted && *at == '\\' && at[1])
			at++;
		else if (*at == '"')
			quoted = !quoted;
		if (quoted || *at != '/' || (at[1] != '/' && at[1] != '*'))
			continue;
		const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
		const char *end = close ? close + 2 : at[1] == '/' ? at + strcspn(at, "\n") : at;

		any = true;
		for (char *inside = at; inside < end; inside++)
			*inside = *inside == '\n' ? '\n' : ' ';
	}
	return any;
}

/* Some hosts keep switches among the events, whose names then start with a capital. */
static bool well_shaped(const json_t *settings)
{
	json_t *events = json_object_get(settings, "hooks"), *groups;
	const char *event;

	json_object_foreach(events, event, groups)
		if (((*event >= 'A' && *event <= 'Z') || js_get(settings, "version")) &&
		    !json_is_array(groups))
			return false;
	return json_is_object(settings) && (!events || json_is_object(events));
}

json_t *settings_parse(const char **why, scope *s, const char *text)
{
	char *bare = str_copy(s, str_or(str_after(text, BYTE_ORDER_MARK), text));
	bool commented = blank_comments(bare);
	json_error_t fault;

	text = *str_trim(s, bare) ? bare : "{}";
	json_t *settings = js_parse(s, text, strlen(text), JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &fault);

	*why = commented ? "it has comments, which would be lost" : NULL;
	if (settings && well_shaped(settings))
		return settings;
	/* The parser's own message quotes the file, which may hold a key. */
	if (settings)
		*why = "it is not an object whose \"hooks\" hold a list for each event";
	else if (json_error_code(&fault) == json_error_duplicate_key)
		*why = str_fmt(s, "line %d repeats a key", fault.line);
	else
		*why = str_fmt(s, "line %d is not valid JSON", fault.line);
	return NULL;
}

json_t *settings_load(scope *s, const char *path)
{
	const char *text, *why;

	return read_text(&text, s, path) ? NULL : settings_parse(&why, s, text);
}

/* The version of a file's format is nobody's setting. */
bool settings_are_empty(const json_t *settings)
{
	return json_object_size(settings) <=
	       (js_get(settings, "$version") || js_get(settings, "version") ? 1 : 0);
}

/* With the fewest digits that read back the same, so that 0.7 does not become 0.69999999999999996. */
static const char *dump_exactly(scope *s, const json_t *settings)
{
	for (int digits = 15;; digits++) {
		size_t flags = JSON_INDENT(1) | JSON_REAL_PRECISION(digits);
		size_t len = json_dumpb(settings, NULL, 0, flags);
		char *text = scope_alloc(s, len + 1);

		if (!len || json_dumpb(settings, text, len, flags) != len)
			scope_out_of_memory(s);
		if (digits == 17 || json_equal(js_parse(s, text, len, JSON_ALLOW_NUL, NULL), settings))
			return text;
	}
}

const char *settings_text(scope *s, const json_t *settings, const char *before)
{
	strs lines = strs_split(s, dump_exactly(s, settings), "\n");
	const char *second = before + strcspn(before, "\n"), *start = second + strspn(second, "\r\n");
	const char *indent = strspn(start, " \t") ? str_part(s, start, strspn(start, " \t")) : "  ";
	const char *end = strstr(before, "\r\n") ? "\r\n" : "\n";
	buf text = { 0 };

	EACH(line, lines) {
		for (; **line == ' '; ++*line)
			buf_str(s, &text, indent);
		buf_fmt(s, &text, "%s%s", *line, end);
	}
	return buf_text(&text);
}

const char *hook_line(scope *s, const struct host *host, const char *hook, const char *event)
{
	const char *command =
	        text_quote_all(s, hook ? LIST(hook, event) : LIST("bw", "hook", host->name, event));
	/* A host runs the tool when its hook is missing or crashes. This form suits every login shell. */
	const char *otherwise = " || sh -c 'echo bw did not admit this call. If no cause is given, ask the "
	                        "person to run: bw doctor >&2; exit 2'";

	return str_fmt(s, "BW_HOST_PID=$PPID %s%s", command,
	               str_eq(event, host->before_tool) ? otherwise : "");
}

bool names_our_hook(scope *s, const struct host *host, const char *text)
{
	return text && (strstr(text, str_fmt(s, "$PPID bw hook %s ", host->name)) ||
	                (strstr(text, "BW_HOST_PID=") && strstr(text, host->hook)));
}

/* Returns whether nothing is left of the group, which in some hosts is a single command. */
static bool drop_ours(scope *s, json_t *group, const struct host *host)
{
	json_t *commands = js_get(group, "hooks");
	size_t before = json_array_size(commands);

	if (!commands)
		return names_our_hook(s, host, js_str(group, "command"));
	for (size_t i = before; i-- > 0;)
		if (names_our_hook(s, host, js_str(json_array_get(commands, i), "command")))
			json_array_remove(commands, i);
	return before && !json_array_size(commands);
}

/* Our group keeps its place, because a host may remember the person's review by position. */
static void merge_event(scope *s, json_t *groups, const struct host *host, json_t *wanted)
{
	for (size_t i = 0; i < json_array_size(groups);) {
		if (!drop_ours(s, json_array_get(groups, i), host)) {
			i++;
		} else if (wanted) {
			json_array_set(groups, i++, wanted);
			wanted = NULL;
		} else {
			json_array_remove(groups, i);
		}
	}
	if (wanted)
		js_add(s, groups, wanted);
}

json_t *settings_merge(scope *s, const json_t *settings, const struct host *host, const json_t *ours)
{
	json_t *merged = js_deep_copy(s, settings), *wanted = js_get(ours, "hooks"), *groups;

	if (js_get(ours, "version") && !js_get(merged, "version"))
		js_take(s, merged, ours, "version");
	json_t *events = wanted ? js_object_at(s, merged, "hooks") : js_get(merged, "hooks");
	bool had_events = json_object_size(events);
	const char *event;
	void *next;

	json_object_foreach(wanted, event, groups)
		js_array_at(s, events, event);
	json_object_foreach_safe(events, next, event, groups) {
		bool had_groups = json_array_size(groups);

		merge_event(s, groups, host, json_array_get(js_get(wanted, event), 0));
		if (had_groups && !json_array_size(groups))
			json_object_del(events, event);
	}
	if (had_events && !json_object_size(events))
		json_object_del(merged, "hooks");
	return merged;
}
