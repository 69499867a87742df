/* What a call of one of the host's other tools stands for: a shell line, written paths, or side effects. */
#include "base/canonical.h"
#include "base/text.h"
#include "rules/line.h"

#define RUNNING_WORDS "run exec execute shell bash sh terminal command cmd process"
#define PATH_KEYS "path paths file_path filePath filepath relative_path pathInProject"

/* The line that the tool runs, from the folder in which it runs it; NULL if it runs none. */
static const char *shell_line(scope *s, struct host_tool *tool)
{
	if (!tool->foreign || !tool_name_has(tool, RUNNING_WORDS) || tool_name_has(tool, "sql query"))
		return NULL;
	strs words = tool_texts(s, tool, "command cmd command_line commandLine");
	strs more = tool_texts(s, tool, "args");

	if (!words.len)
		return NULL;
	const char *line = words.len > 1 ? text_quote_all(s, words.at) : words.at[0];
	const char *dir = tool_text(s, tool, "cwd workdir working_directory workingDirectory directory");

	if (more.len)
		line = str_fmt(s, "%s %s", line, text_quote_all(s, more.at));
	if (FIND(word, tool->all_words, str_eq(word, "ssh")))
		return str_fmt(s, "ssh -- %s %s", text_quote(s, str_or(tool_text(s, tool, "host"), "server")),
		               text_quote(s, line));
	return dir && *dir ? str_fmt(s, "cd -- %s || exit\n%s", text_quote(s, dir), line) : line;
}

/* A tool that worked may have run a line that failed, so its answer proves nothing of the line. */
static void distrust_result(struct line *line)
{
	EACH_OF(step, line->steps) {
		step->place.exit_masking = SH_UNREPORTED;
		step->may_write |= step->checks.len > 0;
		step->checks.len = 0;
		step->checks.at = NULL;
	}
}

static void add_paths(scope *s, struct step *step, strs paths, bool removes)
{
	EACH_OF(path, paths)
		PUSH(s, step->writes, (struct written){ { path, .home = *path == '~' }, ".", removes });
}

static void add_writes(scope *s, struct step *step, struct host_tool *tool)
{
	bool moves = tool_name_has(tool, "move rename");

	add_paths(s, step, tool_texts(s, tool, PATH_KEYS), moves || tool_name_has(tool, "delete remove"));
	if (!tool_name_has(tool, "file files directory folder"))
		return;
	add_paths(s, step, tool_texts(s, tool, "destination"), false);
	if (moves)
		add_paths(s, step, tool_texts(s, tool, "source"), true);
}

static strs custom_kinds(scope *s, const struct policy *policy, const struct host_tool *tool)
{
	strs kinds = { 0 };

	EACH(custom, policy->actions)
		if (FIND(pattern, custom->tools, tool_is_called(s, tool, pattern)))
			strs_add_once(s, &kinds, custom->kind);
	return kinds;
}

static void add_actions(scope *s, struct step *step, const struct policy *policy, struct host_tool *tool,
                        bool runs_line)
{
	strs kinds = custom_kinds(s, policy, tool), words = { 0 };
	const struct stated_action *builtin = runs_line ? NULL : kinds_match_tool(s, tool);
	const struct kind *kind = builtin ? policy_builtin_kind(policy, builtin->kind) : NULL;
	bool by_name_alone = builtin && str_eq(builtin->kind, "tool-write");

	/* The paths that a forge's tool names are not on this machine. */
	if (by_name_alone)
		add_writes(s, step, tool);
	EACH_OF(name, kinds)
		PUSH(s, step->actions, (struct stated_action){ name, ".", js_object(s, "") });
	/* Where the policy has said what a tool is, a minor kind has nothing to add. */
	if (kind && !step->writes.len && !(kind->minor && kinds.len))
		PUSH(s, step->actions, *builtin);
	if (!step->actions.len)
		return;
	/* The same arguments in another order are the same action. */
	const json_t *arguments = tool_arguments(s, tool);

	strs_add_all(s, &words, LIST(tool->name, arguments ? canonical(s, arguments) : tool->input));
	EACH(action, step->actions)
		action->words = words;
}

struct line line_of_tool(scope *s, const struct policy *policy, const char *name, const char *input,
                         alias_fn *alias, void *arg)
{
	struct host_tool tool = tool_named(s, name, input);
	const char *text = shell_line(s, &tool);
	struct line line = text ? line_read(s, policy, text, strlen(text), alias, arg) : (struct line){ 0 };
	struct step *step = NEW(s, struct step);

	distrust_result(&line);
	*step = (struct step){ .place.dir = ".", .program = name, .typed_in = ".", .may_write = !text };
	add_actions(s, step, policy, &tool, text);
	PUSH(s, line.steps, step);
	return line;
}
