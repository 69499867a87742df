/*
 * The output of a check. It goes straight into a file, since Node loses output into a pipe when it exits.
 * That file has no name, and only its start and its end are kept. The log is a copy of those.
 */
#ifndef CLI_CHECK_LOG_H
#define CLI_CHECK_LOG_H

#include <stdbool.h>
#include <stdio.h>

/* The file for the output, on the disk of @path. NULL with errno set. */
FILE *check_log_open(const char *path);

/* Give back the room of what will not be kept. */
void check_log_trim(FILE *output);

/* The last @lines lines so far, masked, as a terminal would have left them. */
const char *check_log_tail(FILE *output, int lines);

/* Write the log. If that fails, there is none. */
void check_log_save(FILE *output, const char *path, bool masked);

#endif
