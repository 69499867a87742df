/* A tool call, read: what each of its commands is, and where it acts. */
#ifndef BW_GATE_READING_H
#define BW_GATE_READING_H

#include "gate/gate.h"

/** A side effect. */
struct deed {
	struct site *site;
	size_t step;
	const struct action *action;
	json_t *data; /* For action.begun. */
	struct aim aim;
	unsigned moved;    /* What earlier commands on the line may change of its target. */
	bool surely_moved; /* One of them makes a new commit or version, or else stops the line. */
	facts known;
};

/** A run of a check. */
struct trial {
	struct site *site;
	size_t step;
	const struct check *check;
	const char *dir; /* Relative to the worktree's root; NULL if it is not in there. */
	struct exclusion exclusion;
};

typedef struct {
	const char *text; /* The line, or the tool's name. */
	struct line line;
	VEC(struct deed) deeds;
	VEC(struct trial) trials;
	strs written; /* Absolute paths. */
	facts whole;  /* About the call as a whole. */
	facts *steps; /* About each command. */
} call;

/** This may find the gate a `home`. If there still is none, nothing is in a repository. */
call *call_read(struct gate *g);
/** A folder as a step names it, absolute; NULL if unknown. */
const char *call_dir(const struct gate *g, const char *dir);

/* reach.c: whether the call, unless it is denied, may change the files of @p site. */
bool call_writes(const struct gate *g, const call *c, const struct site *site);

/* guard.c: what is the person's. */
void call_guard(struct gate *g, call *c);

/* workflow.c: what one of the workflow's own agents may not do. */
struct advice workflow_limit_agent(struct gate *g, const call *c);

/* deeds.c: facts that need no lock. */
void deeds_describe(struct gate *g, call *c);
/** Facts from the ledger as last read. */
void deeds_recall(struct gate *g, call *c);
/* moves.c: whether the target can be bound now, once the line has ended, or not at all. */
void deed_note_moves(scope *s, const call *c, struct deed *deed);
/* delivery.c: what the policy asks of the content that an action delivers. */
void deeds_require(struct gate *g, call *c);

/** The rule for a kind of action, or for opaque lines, as a fact about @p subject. */
void fact_of_rule(scope *s, facts *known, const struct policy *policy, const char *kind, const char *subject);
/** Why @p site can admit no side effect, by its ledger as last read, as a fact. */
void fact_of_ledger(scope *s, facts *known, const struct site *site, const char *subject);

/* explain.c */
json_t *call_explain(struct gate *g, const call *c);

#endif
