#ifndef CLI_VIEWS_HELP_H
#define CLI_VIEWS_HELP_H

#include "command.h"

#include <stdio.h>

/* Help on the call's command, or the list of commands if it has none. */
void view_help(const struct call *call);

void view_usage(FILE *stream, const struct call *call);

#endif
