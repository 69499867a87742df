/* tool-write: a tool of an MCP server whose name says that it writes, and that is of no other kind. */
#include "kinds/parts.h"

struct tool_write {
	const char *tool;
};
static const struct layout layout = LAYOUT(tool_write, FIELD(tool_write, tool, "tool"));

static bool read_tool(struct tool_match *m)
{
	((struct tool_write *)m->stated)->tool = m->tool->name;
	return true;
}

static const struct kind_command commands[] = { { { 0 } } };
static const struct kind_tool tools[] = { { "*", .read = read_tool }, { 0 } };

static const char *describe(scope *s, const struct action *action, const void *stated, const void *expect)
{
	const char *tool = ((const struct tool_write *)stated)->tool;

	(void)action, (void)expect;
	return tool ? str_fmt(s, "write with the tool %s", tool) : NULL;
}

const struct kind tool_write_kind = { "tool-write",         commands,       .minor = true, &layout,
	                              .describe = describe, .opt_in = true, .tools = tools };
