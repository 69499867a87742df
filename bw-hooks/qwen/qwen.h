/* The parts of the Qwen Code adapter. */
#ifndef BW_HOOK_QWEN_H
#define BW_HOOK_QWEN_H

#include "hook/hook.h"

/* result.c */

/* Set the event's result from a PostToolUse or PostToolUseFailure payload. */
void qwen_result(bw_event *event, const json_t *payload, bool failure);

/* Whether a shell tool's @text says that the command goes on in the background. */
bool qwen_background(const char *text);

/* recall.c */

/* What qwen_recall() needs to find the call that is about to start. */
const char *qwen_recall_key(struct hook *hook);

/* A bw_recall_fn. */
bw_result qwen_recall(int *exit_code, const char *key, const char *transcript, void *arg);

#endif
