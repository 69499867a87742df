/* One event on its way through the gate: read the line, gather facts, decide, record, answer. */
#ifndef BW_GATE_GATE_H
#define BW_GATE_GATE_H

#include "gate/worktree.h"
#include "rules/outcome.h"

#include <bw/gate.h>

struct place {
	const char *dir;
	struct worktree *worktree;
};

struct gate {
	scope *s;
	bw_event event;
	struct actor who;
	bool dry;              /* Record nothing and probe nothing. */
	bool watching;         /* The command is really starting, and the watcher asks. */
	bool made_worktree;    /* The call that has just ended may have made one. */
	struct worktree *home; /* Where the event happens, or failing that the session's. */
	VEC(struct worktree *) worktrees;
	VEC(struct place) places;

	bw_decision decision;
	strs reasons, context, notices;
	strs headlines; /* For the person too: they stand first, and are no sentences. */
	json_t *explanation;
};

/** Find `home`, which stays NULL outside any repository. */
void gate_arrive(struct gate *g);
/** The worktree that governs an absolute @p dir, or NULL. */
struct worktree *gate_worktree(struct gate *g, const char *dir);
/** Make the verdict at least this strict. Only the reasons for the strictest decision are kept. */
void gate_tighten(struct gate *g, bw_decision decision, const char *reason);
/** Tell the person that @p what did not work, for the cause in the scope. */
void gate_warn(struct gate *g, const char *what);
/** Text from the agent, as it may be stored. NULL stays NULL. */
const char *gate_storable(scope *s, const char *text, size_t limit);

/** Sentences as one message that is safe to print; NULL if there are none. */
const char *verdict_text(scope *s, const strs *parts);

/* events/: a function for each. */
void gate_session_start(struct gate *g);
void gate_prompt(struct gate *g);
void gate_before_tool(struct gate *g);
void gate_after_tool(struct gate *g);
void gate_stop(struct gate *g);
void gate_agent(struct gate *g);
void gate_session_end(struct gate *g);

/* session.c */

/** The live session whose host started the process @p pid, or NULL. */
const struct session *session_of_process(scope *s, const struct ledger_state *state, long pid);
/** Under the lock: record the session's start. @p files is optional. */
void session_start(struct gate *g, const struct worktree *worktree, const struct snapshot *files);
/** Under the lock: bring the ledger up to date on the session, its policy and whether it has written. */
void session_note(struct gate *g, const struct worktree *worktree, bool writes);
/** The same for a plain call, which seldom needs the ledger at all. */
void session_touch(struct gate *g, struct worktree *worktree, bool writes);
/** Keep @p note for the end of the turn and for the session's summary. No lock may be held. */
void session_tell(struct gate *g, struct worktree *worktree, const char *note);

/* lost_state.c */

/** Once the ledger on disk knows the acting session. */
void witness_leave(struct gate *g, const struct worktree *worktree);
/**
 * Under the lock, for a session that the ledger does not know: if it once did, block side effects.
 * @return Whether its shell had the prelude.
 */
bool witness_check(struct gate *g, const struct worktree *worktree);
/** The same for all sessions whose hosts still run, if the ledger that was just opened is empty. */
void witnesses_collect(scope *s, const struct worktree *worktree);
/** Tell the person of such a loss, if they have yet to answer for it. */
void witness_tell(struct gate *g, const struct worktree *worktree);
/** Whether the ledger has known a session whose host still runs. */
bool witnesses_are_live(scope *s, const struct repo *repo);
void witnesses_prune(scope *s);
/** After a repair, which has told the person what was lost. */
void witnesses_dismiss(scope *s, const struct repo *repo);

/* held_policy.c: after a call, hold back what it has loosened in the policy. */
void gate_notice_policy_change(struct gate *g, struct worktree *worktree);

/* call_end.c */

/** Names the call for the ledger; NULL if the host gave it no id. */
const char *call_key(const struct gate *g);
/** Stands for what the tool was asked to do. */
const char *call_digest(const struct gate *g);
/** Record what @p end means for the actions and checks of @p call. No lock may be held. */
int call_record_end(struct gate *g, struct worktree *worktree, const struct open_call *call,
                    const struct call_end *end);
/** Whether the session began a check here whose end the host has not reported. */
bool calls_await_check(const struct gate *g, const struct worktree *worktree);
/** Ask the host about calls that never ended, then probe what is still open. It reads the ledger afresh. */
int calls_settle(struct gate *g, struct worktree *worktree);
/** The same when the acting agent's turn is over, so that none of its foreground calls is still waiting. */
int calls_close_turn(struct gate *g, struct worktree *worktree, bool probe);

/* extension.c */

/** Whether the repository has tasks, specs or a TDD mode. */
bool extension_in_use(scope *s, const struct worktree *worktree);
/** Whether two trees are known to differ in nothing but its specs, which no check looks at. */
bool extension_specs_alone(scope *s, const struct worktree *worktree, const char *from, const char *to);
/** Whether the acting agent is one of the workflow's own, with limits on what it may do. */
bool extension_owns_agent(const struct gate *g);
/**
 * Let libbw-workflow refuse or add context, if this event needs it. No lock may be held.
 * @param needed  Whether the policy or the agent asks for it. Messages that wait always do.
 * @param details Optional. More fields for the question.
 * @return Why it refuses, or NULL.
 */
const char *extension_ask(struct gate *g, const struct worktree *worktree, bool needed,
                          const json_t *details);

#endif
