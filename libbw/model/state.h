/* What the records of a ledger add up to. */
#ifndef BW_MODEL_STATE_H
#define BW_MODEL_STATE_H

#include "model/action.h"
#include "model/run.h"

/** The last valid policy of a worktree. */
struct seen_policy {
	struct actor who;
	const char *digest;
	json_t *document; /* Only in the record, which starts at byte `where`. */
	int64_t where;
};

/** The person accepted the caveats of every run, and every loss, before byte `where`, on these files. */
struct acceptance {
	struct actor who;
	const char *tree;
	strs texts;
	const char *at;
	int64_t where;
};

/** What was taken over from the Node tool: this ledger's own actions, or those of a linked worktree. */
struct adoption {
	const char *from;
	int64_t size;
};

/** A record may have been lost before this byte, so no pass from before it counts. */
struct repair_note {
	int64_t sound_from;
};

/** A run of a check whose result could not be kept. Without a kind, it may have been any, anywhere. */
struct lost_result {
	const char *kind, *worktree;
};

/** Each list is oldest first and of bounded length, except that nothing which blocks is ever forgotten. */
struct ledger_state {
	action_list actions; /* The open ones. */
	VEC(struct open_call *) calls;
	VEC(struct check_history *) histories;
	VEC(struct session *) sessions;
	VEC(struct seen_policy *) policies;
	VEC(struct ask *) asks;
	VEC(struct acceptance *) acceptances;
	VEC(struct adoption *) adoptions;
	VEC(struct claim *) claims;     /* Those whose remote has yet to hear the outcome. */
	VEC(struct lost_result *) lost; /* Until that check has passed or failed again. */
	bool legacy;                    /* There are actions of the Node tool that have no effects yet. */
};

extern const struct layout ledger_state_layout;

/* Each of these gives NULL if there is none. */
struct action *state_action(const struct ledger_state *state, const char *id);
struct open_call *state_call(const struct ledger_state *state, const char *key, const char *worktree);
/** A NULL who->worktree matches any. */
struct session *state_session(const struct ledger_state *state, const struct actor *who);
struct subagent *state_subagent(const struct ledger_state *state, const struct actor *who);
struct seen_policy *state_policy(const struct ledger_state *state, const char *worktree);
struct acceptance *state_acceptance(const struct ledger_state *state, const char *worktree);
struct adoption *state_adoption(const struct ledger_state *state, const char *worktree);
struct lost_result *state_lost_result(const struct ledger_state *state, const char *kind,
                                      const char *worktree);

/** RECORD_NONE for a name that is not the gate's. */
enum record_type record_type_named(const char *name);
const char *record_type_name(enum record_type type);
/** The struct that holds the data of a record of this type. */
void *record_read(scope *s, enum record_type type, const json_t *data);
json_t *record_write(scope *s, enum record_type type, const void *value);

#endif
