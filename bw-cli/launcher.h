/* A launcher is the script through which an npm package or the packaged plugin starts bw. */
#ifndef CLI_LAUNCHER_H
#define CLI_LAUNCHER_H

#include "base/str.h"

/* Whether the file @path is this program, or a launcher that starts it. */
bool starts_this_program(scope *s, const char *path);

#endif
