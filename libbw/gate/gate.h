/* One event on its way through the gate: read the line, gather facts, decide, record, answer. */
#ifndef BW_GATE_GATE_H
#define BW_GATE_GATE_H

#include "gate/site.h"
#include "probes/probes.h"
#include "rules/decide.h"
#include "rules/proof.h"

#include <bw/gate.h>

struct place {
	const char *dir;
	struct site *site;
};

struct gate {
	scope *s;
	bw_event event;
	struct actor who;
	bool dry;           /* Record nothing and probe nothing. */
	bool made_worktree; /* The call that has just ended may have made one. */
	struct site *home;  /* Where the event happens, or failing that the session's. */
	VEC(struct site *) sites;
	VEC(struct place) places;

	bw_decision decision;
	strs reasons, context, notices;
	json_t *explanation;
};

/** Find `home`, which stays NULL outside any repository. */
void gate_arrive(struct gate *g);
/** The site that governs an absolute @p dir, or NULL. */
struct site *gate_site(struct gate *g, const char *dir);
/** Make the verdict at least this strict. Only the reasons for the strictest decision are kept. */
void gate_tighten(struct gate *g, bw_decision decision, const char *reason);
/** Tell the person that @p what did not work, for the cause in the scope. */
void gate_mishap(struct gate *g, const char *what);
/** Text from the agent, as it may be stored. NULL stays NULL. */
const char *gate_storable(scope *s, const char *text, size_t limit);

/* A function for each event. */
void gate_session_start(struct gate *g);
void gate_prompt(struct gate *g);
void gate_before_tool(struct gate *g);
void gate_after_tool(struct gate *g);
void gate_stop(struct gate *g);
void gate_agent(struct gate *g);
void gate_session_end(struct gate *g);

/* session.c */

json_t *session_of(const struct gate *g, const struct site *site);
/** Under the lock: record the session's start. @p files is optional. */
void session_start(struct gate *g, const struct site *site, const struct snapshot *files);
/** Under the lock: bring the ledger up to date on the session, its policy and whether it has written. */
void session_note(struct gate *g, const struct site *site, bool writes);
/** The same for a plain call, which seldom needs the ledger at all. */
void session_touch(struct gate *g, struct site *site, bool writes);

/* calls.c */

/** Names the call for the ledger; NULL if the host gave it no id. */
const char *call_key(const struct gate *g);
/** Stands for what the tool was asked to do. */
const char *call_digest(const struct gate *g);
/** Whether the session began a check here whose end the host has not reported. */
bool calls_await_check(const struct gate *g, const struct site *site);
/** Ask the host about calls that never ended, then probe what is still open. It reads the ledger afresh. */
int calls_settle(struct gate *g, struct site *site);
/** The same when the acting agent's turn is over, so that none of its foreground calls is still waiting. */
int calls_close_turn(struct gate *g, struct site *site, bool probe);

/* workflow.c */

struct advice {
	bw_decision decision;
	const char *reason;
};
/** Whether the repository has tasks, specs or a TDD mode. */
bool workflow_in_use(scope *s, const struct site *site);
/** Whether the acting agent is one of the workflow's own, with limits on what it may do. */
bool workflow_owns_agent(const struct gate *g);
/**
 * Let libbw-workflow tighten the verdict or add context, if this event needs it. No lock may be held.
 * @param needed  Whether the policy or the agent asks for it. Messages that wait always do.
 * @param details Optional. More fields for the question.
 */
struct advice workflow_advise(struct gate *g, const struct site *site, bool needed, const json_t *details);

#endif
