/* A host's JSON settings, in which `hooks` maps each event to commands, or to groups of them. */
#ifndef BW_INSTALL_SETTINGS_H
#define BW_INSTALL_SETTINGS_H

#include "install/install.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/**
 * Parse @p text, which may be blank or have a byte order mark or comments. *why is set if it cannot be
 * rewritten without loss; the result is NULL if it cannot even be read.
 */
json_t *settings_parse(const char **why, scope *s, const char *text);
/** The settings in a file, or NULL. */
json_t *settings_load(scope *s, const char *path);
/** Whether the file may as well not be there. */
bool settings_are_empty(const json_t *settings);
/** The text of @p settings, with the indentation and line ends of @p before. */
const char *settings_text(scope *s, const json_t *settings, const char *before);
/** A copy of @p settings in which our commands are exactly those of @p ours, which may be NULL. */
json_t *settings_merge(scope *s, const json_t *settings, const struct host *host, const json_t *ours);

/** The shell line for @p event. Without @p hook, the executable's path, it finds bw on PATH. */
const char *hook_line(scope *s, const struct host *host, const char *hook, const char *event);
/** Whether @p text holds a command that hook_line() made, in this or any other copy of bw. */
bool names_our_hook(scope *s, const struct host *host, const char *text);

/* shared.c */

/** A copy of @p ours in which each hook_line() first says how to get bw, if it is not on PATH. */
json_t *shared_settings(scope *s, const struct host *host, const json_t *ours);
/** Write the page that those lines name, unless the repository has it. */
int shared_note(scope *s, const struct install_target *t);

#endif
