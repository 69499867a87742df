/* The parts of the Gemini CLI adapter. */
#ifndef BW_HOOK_GEMINI_H
#define BW_HOOK_GEMINI_H

#include "hook/hook.h"

#include <stdint.h>

/* agent.c */

/* Turn the event for a call of invoke_agent into a subagent's start or stop. */
void gemini_subagent(struct hook *hook);

/* result.c */

/* Set the event's result from an AfterTool payload's tool_response. */
void gemini_result(bw_event *event, const json_t *response);

/* The process that a shell tool's @text says it left running, or 0. */
long gemini_background(const char *text);

/* recall.c */

/* Stands for a @text that may hold a secret, in a key that is stored. */
uint64_t gemini_digest(const char *text);

/* What gemini_recall() needs to find the shell call that is about to start. */
const char *gemini_recall_key(struct hook *hook);

/* A bw_recall_fn. */
bw_result gemini_recall(int *exit_code, const char *key, const char *transcript, void *arg);

#endif
