#ifndef CLI_VIEWS_HELP_H
#define CLI_VIEWS_HELP_H

#include "command.h"

#include <stdio.h>

void view_help(scope *s, const struct command *command);
void view_usage(FILE *stream, const struct command *command);

#endif
