/* A host's JSON settings, in which `hooks` maps each event to groups of commands. */
#ifndef CLI_HOSTS_SETTINGS_H
#define CLI_HOSTS_SETTINGS_H

#include "hosts/host.h"

/*
 * Parse @text, which may be blank or have a byte order mark or comments. *@why, to release with free(),
 * is set if it cannot be rewritten without loss; the result is NULL if it cannot even be read.
 */
json_t *settings_parse(char **why, const char *text);

/* The settings in a file, or NULL. */
json_t *settings_load(const char *path);

/* Whether the file may as well not be there. */
bool settings_are_empty(const json_t *settings);

/* The text of @settings, with the indentation and line ends of @before. Release with free(). */
char *settings_text(const json_t *settings, const char *before);

/* The shell line for @event. Without @hook, the executable's path, it finds bw on PATH. */
char *hook_line(const struct host *host, const char *hook, const char *event);

/* Whether @text holds a command that hook_line() made, in this or any other copy of bw. */
bool names_our_hook(const struct host *host, const char *text);

/* Give each command of the template @ours its hook_line(). */
void settings_fill(json_t *ours, const struct host *host, const char *hook);

/* A copy of @settings in which our commands are exactly those of @ours, which may be NULL. */
json_t *settings_merge(const json_t *settings, const struct host *host, const json_t *ours);

#endif
