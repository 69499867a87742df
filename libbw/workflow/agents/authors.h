/* Who changed a file: its time of change, set against the times of a session's calls. */
#ifndef BW_WORKFLOW_AUTHORS_H
#define BW_WORKFLOW_AUTHORS_H

#include "workflow/core/work.h"

enum author {
	BY_ANOTHER,
	BY_BOTH,    /* A call changed it, or may have, but not last. */
	BY_UNKNOWN, /* The times of the calls were not kept. */
	BY_CALL,    /* It changed during a call that could write anything, */
	BY_NAME     /* or during one that named it. */
};

/** The entry of work_sessions() for this session in this worktree, or NULL. */
const json_t *session_here(work *w, const char *id);
/** @param agent Optional: only that subagent's calls count. */
enum author author_of(work *w, const json_t *session, const char *agent, const char *path);

#endif
