/* What a project's CI runs, and what one of its commands comes down to. */
#ifndef BW_PROJECT_COMMANDS_H
#define BW_PROJECT_COMMANDS_H

#include "base/str.h"

enum { DEEPEST_SCRIPT = 6 };

/** Each command is its words. */
typedef VEC(strs) commands;

/** The commands in the settings of the project's CI, as far as single lines tell. */
commands project_ci_commands(scope *s, const char *root);
/** Whether @p wanted, in any usual spelling and with any further options, is among @p ci. */
bool commands_include(scope *s, const commands *ci, const char *wanted);

/** The commands of the line @p run, with those of the scripts that it starts down to @p depth. */
commands project_commands_behind(scope *s, const char *root, const char *run, int depth);
/** Why @p all will not do as a check, to follow "it", or NULL. */
const char *commands_unfit(scope *s, const commands *all);

#endif
