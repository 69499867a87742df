#ifndef BW_COPILOT_H
#define BW_COPILOT_H

#include "hook/hook.h"

/* hook.c */

extern const struct hook_host copilot_hook;

/* result.c */

/*
 * Take the result of a shell tool from the host's own last line of @text. Returns where the id of the shell
 * starts in that line, or NULL if there is no such line.
 */
const char *copilot_shell_result(bw_event *event, const json_t *text);

/* Whether a tool's @error says that the call was refused before it started. */
bool copilot_refused(const char *error);

/* recall.c */

/* An id for the call that is about to start, by which it can be found in the transcript. The host gives none.
 */
const char *copilot_call_key(struct hook *hook);

bw_result copilot_recall(int *exit_code, const char *key, const char *transcript, void *arg);

#endif
