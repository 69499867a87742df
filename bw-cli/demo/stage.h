/* A scratch repository in which a scripted agent talks to the real Claude Code hook. */
#ifndef CLI_DEMO_STAGE_H
#define CLI_DEMO_STAGE_H

#include <stdbool.h>

struct demo_step {
	enum { END, AGENT_RUNS, AGENT_WRITES, AGENT_STOPS, PERSON_RUNS, WE_CONFIRM } act;
	const char *subject; /* The shell line, the file, or the claim to confirm. */
	const char *content; /* What is written, or the shell line that proves the claim. */
	const char *refusal; /* Words that the gate's refusal must hold. NULL if it must not object. */
	const char
	        *notice; /* Words that the person must be told at its end. NULL if they must hear nothing. */
};

struct stage {
	const char *home, *hook, *self, *project;
	const char *env_file; /* Where the hook leaves the prelude for the agent's shell. */
	int calls;
	bool sent_back;
};

/* These return an exit code, and have said why if it is not zero. Always close the stage. */
int stage_open(struct stage *stage);
int stage_play(struct stage *stage, const struct demo_step *steps);
void stage_close(struct stage *stage, bool keep);

#endif
