/* What `bw mcp` offers. None of the person's commands is here. */
#ifndef CLI_MCP_TOOLS_H
#define CLI_MCP_TOOLS_H

#include "command.h"
#include "document.h"

enum { MOST_PARAMETERS = 14, NO_REPO = 0 };

struct parameter {
	const char *name, *about;
	bool required;
	enum { A_TEXT, TEXTS, OBJECTS } kind;
};

/* A call whose arguments fit the tool's parameters. */
struct tool_call {
	bw_repo *repo;
	const json_t *arguments;
};

struct tool {
	const char *name, *about;
	unsigned repo; /* NO_REPO, TAKES_REPO or NEEDS_REPO. */
	bool only_reads;
	json_t *(*run)(const struct tool_call *call); /* As ASK(). */
	struct parameter parameters[MOST_PARAMETERS]; /* Ended by { 0 }. */
};

/* Ended by { 0 }. */
extern const struct tool tools[];

#endif
