/* Asking the gate about the shell line in a call's operands, for `bw check-command` and `bw explain`. */
#ifndef CLI_LINE_H
#define CLI_LINE_H

#include "command.h"
#include "document.h"

/* Hand the gate's reading of the line to @view. Returns the exit code for its decision. */
int judge_line(const struct call *call, view_fn *view);

#endif
