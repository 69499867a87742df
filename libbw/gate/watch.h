/* A command that the watcher is about to start, and its end. */
#ifndef BW_GATE_WATCH_H
#define BW_GATE_WATCH_H

#include "gate/tool_call.h"

#include <bw/watch.h>

struct watch {
	const char *program; /* As it was started. */
	bool under_timeout;
	struct worktree *worktree;
	run_list runs;
	strs actions;  /* Their ids. */
	strs expected; /* The spool's entries that stand for the runs' results until those are recorded. */
};

/** The session in whose shell the command starts, by the ledger as last read; NULL if there is none. */
const struct session *watch_session(struct gate *g, const struct worktree *worktree);
/* started_actions.c */
bw_watch_need watch_begin_actions(struct gate *g, struct watch *watch, struct tool_call *c);
int watch_end_actions(struct gate *g, const struct watch *watch, const struct call_end *end);

/** Reads g->event from the other arguments. A refusal is left in @p g. */
bw_watch_need watch_begin(struct gate *g, struct watch *watch, const char *const *argv, unsigned what);
int watch_end(struct gate *g, struct watch *watch, int exit_code, const char *output, size_t len);
/** Instead of watch_end(): the command never came to an end of its own, which proves nothing. */
void watch_abandon(struct watch *watch);

#endif
