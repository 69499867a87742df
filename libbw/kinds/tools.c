/* What the name and the arguments of a host's tool say about it. */
#include "kinds/parts.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

enum { LONGEST_NAME = 256 };

#define READING_VERBS                                                                                        \
	"get list read search find query fetch view show describe check count download lookup retrieve "     \
	"inspect validate verify preview plan analyze explain"
#define WRITING_VERBS                                                                                        \
	"create update delete remove write edit add set put post patch send reply insert upsert append "     \
	"replace move rename copy upload publish deploy merge push apply close reopen archive assign "       \
	"unassign approve unapprove submit cancel trigger rerun retry dismiss fork star unstar transition "  \
	"invite save drop reset restart revoke modify manage mark refund"
#define BROWSERS "browser browsermcp playwright puppeteer chrome devtools selenium"

/* In lower case, split at punctuation and at the humps of camelCase. */
static strs words_of(scope *s, const char *name, size_t len)
{
	buf spaced = { 0 };

	for (size_t i = 0; i < len; i++) {
		if (i && isupper((unsigned char)name[i]) && islower((unsigned char)name[i - 1]))
			buf_char(s, &spaced, '_');
		buf_char(s, &spaced, (char)tolower((unsigned char)name[i]));
	}
	return strs_split(s, buf_text(&spaced), "_-./: ");
}

bool tool_name_has(const struct host_tool *tool, const char *words)
{
	return FIND(word, tool->words, str_among(word, words));
}

/* The first verb decides, so that `get_post` reads. But so does `post_search`. */
static bool name_writes(strs words)
{
	if (words.len && str_among(LAST(words), "read get search query"))
		return false;
	EACH_OF(word, words)
		if (str_among(word, READING_VERBS " " WRITING_VERBS))
			return str_among(word, WRITING_VERBS);
	return false;
}

struct host_tool tool_named(scope *s, const char *name, const char *input)
{
	struct host_tool tool = { name, input };
	size_t len = strnlen(name, LONGEST_NAME), own = 0;

	/* Hosts write `mcp__SERVER__TOOL`, `mcp_SERVER_TOOL` or `MCP:TOOL`. */
	for (size_t i = 2; i < len; i++)
		own = name[i - 2] == '_' && name[i - 1] == '_' ? i : own;
	tool.all_words = words_of(s, name, len);
	tool.words = words_of(s, name + own, len - own);
	tool.foreign = FIND(word, tool.all_words, str_among(word, "mcp github gitlab")) &&
	               !FIND(word, tool.all_words, str_among(word, BROWSERS)) && !strstr(name, "_bw__") &&
	               !str_starts(name, "mcp_bw_") && !str_starts(name, "mcp__ide__") &&
	               !str_ends(name, "_mcp_resource") && !str_ends(name, "_mcp_resources");
	/* Wherever a server's name ends, its first word is not the tool's verb. */
	size_t skip = str_starts(name, "mcp_") && !own && tool.words.len > 2 ? 2 : 0;

	tool.writes = tool.foreign && name_writes((strs){ tool.words.at + skip, tool.words.len - skip });
	return tool;
}

/* With `_` for the punctuation that some hosts replace so; and if @p single, never two in a row. */
static const char *respelled(scope *s, const char *name, bool single)
{
	buf plain = { 0 };

	for (const char *at = name; *at; at++)
		if (!strchr("_-.:", *at))
			buf_char(s, &plain, *at);
		else if (!single || at == name || !strchr("_-.:", at[-1]))
			buf_char(s, &plain, '_');
	return buf_text(&plain);
}

bool tool_is_called(scope *s, const struct host_tool *tool, const char *pattern)
{
	/* If the host does not mark where the server's name ends, it may end at any word. */
	bool unmarked = strncasecmp(tool->name, "mcp", 3) == 0 && !str_starts(tool->name, "mcp__");
	const char *name = respelled(s, tool->name, unmarked), *wanted = respelled(s, pattern, unmarked);

	return fnmatch(pattern, tool->name, 0) == 0 || fnmatch(wanted, name, 0) == 0 ||
	       str_ends(name, str_fmt(s, "%s%s", unmarked ? "_" : "__", wanted));
}

const json_t *tool_arguments(scope *s, struct host_tool *tool)
{
	if (!tool->arguments && tool->input)
		tool->arguments = js_parse_foreign(s, tool->input, strlen(tool->input));
	return tool->arguments;
}

strs tool_texts(scope *s, struct host_tool *tool, const char *keys)
{
	const json_t *arguments = tool_arguments(s, tool);
	strs names = strs_split(s, keys, " "), texts = { 0 };

	EACH_OF(key, names) {
		const json_t *value = js_get(arguments, key);

		if (json_is_number(value))
			PUSH(s, texts, str_fmt(s, "%.0f", json_number_value(value)));
		else if (json_is_string(value))
			PUSH(s, texts, json_string_value(value));
		else
			texts = json_array_size(value) && !texts.len ? js_strs(s, value) : texts;
	}
	return texts;
}

const char *tool_text(scope *s, struct host_tool *tool, const char *keys)
{
	strs texts = tool_texts(s, tool, keys);

	return texts.len ? texts.at[0] : NULL;
}

/* A person may call a server anything, but only GitHub's and its imitators' tools take an owner and a repo.
 */
static enum forge forge_of(scope *s, struct host_tool *tool)
{
	const char *name = strs_join(s, &tool->all_words, "");

	if (strstr(name, "gitlab") || (strstr(name, "mergerequest") && tool_text(s, tool, "project_id id")))
		return FORGE_GITLAB;
	if (strstr(name, "gitea") || strstr(name, "forgejo"))
		return FORGE_NONE;
	return strstr(name, "github") || (tool_text(s, tool, "owner") && tool_text(s, tool, "repo"))
	               ? FORGE_GITHUB
	               : FORGE_NONE;
}

static bool is_among(scope *s, const struct host_tool *tool, const char *names)
{
	const char *name = str_fmt(s, "_%s", strs_join(s, &tool->words, "_"));
	strs each = strs_split(s, names, " ");

	return FIND(own, each, str_ends(name, str_fmt(s, "_%s", own)));
}

struct stated_action *kinds_match_tool(scope *s, struct host_tool *tool)
{
	struct tool_match m = { s, tool };

	if (!tool->writes && !(tool->foreign && tool_name_has(tool, "run request accept")))
		return NULL;
	m.forge = forge_of(s, tool);
	for (const struct kind *const *kind = builtin_kinds; *kind; kind++)
		for (const struct kind_tool *row = (*kind)->tools; row && row->names; row++) {
			if ((row->of_forge && !m.forge) ||
			    !((tool->writes && str_among("*", row->names)) || is_among(s, tool, row->names)))
				continue;
			m.stated = row->read ? scope_alloc(s, (*kind)->stated->size) : NULL;
			return COPY(s, (struct stated_action){ (*kind)->name, ".",
			                                       row->read && row->read(&m)
			                                               ? model_write(s, (*kind)->stated,
			                                                             m.stated, RECORD_NONE)
			                                               : js_object(s, "") });
		}
	return NULL;
}
