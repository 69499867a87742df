/* Asking the gate about the shell line in a call's operands, for `bw check-command` and `bw explain`. */
#ifndef CLI_LINE_H
#define CLI_LINE_H

#include "command.h"
#include "document.h"

#define LINE_USAGE "[--json] LINE\n[--json] WORD...\n[--json] -"
#define LINE_HELP                                                                                            \
	"One argument is the line as it stands, and `-` reads the line from stdin. "                         \
	"Several arguments are its words: each stays one word, except that an operator "                     \
	"such as '&&' or '|' still joins two commands. Nothing is run or recorded.\n"                        \
	"\n"                                                                                                 \
	"Exits 0 for allow, 2 for deny and 3 for ask."

/* Hand the gate's reading of the line to @view. Returns the exit code for its decision. */
int judge_line(const struct call *call, view_fn *view);

#endif
