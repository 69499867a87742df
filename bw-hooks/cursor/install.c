/* Cursor: hooks.json, as its manual describes it. */
#include "install/sync.h"

const struct installer cursor_installer = { &by_file, sync_only_skills, .mcp_file = "mcp.json" };
