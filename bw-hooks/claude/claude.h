/* The parts of the Claude Code adapter. */
#ifndef BW_HOOK_CLAUDE_H
#define BW_HOOK_CLAUDE_H

#include "hook/hook.h"

/* agent.c */

/* Describe the agent or subagent that stops. Before then, the host has written nothing about it. */
void claude_agent(struct hook *hook);

/* result.c */

/* The id of the background task that a shell tool's response announces, or NULL. */
const char *claude_task(const json_t *response);
/** Reads the line "Exit code N" of a failed command. Gives what follows it, or NULL if there is none. */
const char *claude_failure_code(int *code, const char *error);

/* Set the event's result from a PostToolUse or PostToolUseFailure payload. */
void claude_result(bw_event *event, const json_t *payload, bool failure);

/* notice.c */

/* What the host says about a background task. An id that it leaves out is empty. */
struct claude_notice {
	char task[128], call[128];
	bw_result result; /* BW_RESULT_UNKNOWN unless it reports the end of a command. */
	int exit_code;
	bool agent_aborted; /* The task is a subagent that was killed or failed. */
};

/* Read the notice that @text starts with. Returns what follows it, or NULL if there is none. */
const char *claude_notice(struct claude_notice *notice, const char *text);

/* recall.c */

/* The length of a transcript's @path without ".jsonl". 0 for any other path, or NULL. */
int claude_stem(const char *path);

/* A bw_recall_fn. */
bw_result claude_recall(int *exit_code, const char *call, const char *transcript, void *arg);

#endif
