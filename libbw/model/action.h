/* An action: one admitted side effect, from its proposal to its outcome. */
#ifndef BW_MODEL_ACTION_H
#define BW_MODEL_ACTION_H

#include "model/session.h"

#include <bw/effect.h>

/**
 * A slot is something in the world, such as a branch of a remote, and the value is what an action makes of
 * it. An action is a repeat if each of its slots already has its value.
 */
struct effect {
	const char *slot, *value;
	const char *within; /* As a file lies in a release: it is new again whenever that slot is set. */
	bool guessed;       /* It may not be meant at all, so it need never have been set. */
};
typedef VEC(struct effect *) effect_list;

/** What a command may change of the things that tell one action from another. */
enum {
	CHANGES_REFS = 1,   /* Any ref, or where refs are pushed. */
	CHANGES_BRANCH = 2, /* Which branch is checked out, or its upstream. */
	CHANGES_COMMIT = 4, /* The commit of the branch that is checked out. */
	CHANGES_TAGS = 8,
	CHANGES_VERSION = 16, /* Of a package. */
	CHANGES_PULLS = 32,
	CHANGES_WORKTREE = 64, /* It makes one. */
	CHANGES_UNSEEN = 128   /* Anything, for all that we know. */
};

/** When the effects of an action are worked out. */
enum binding {
	BIND_NOW,
	BIND_AGAIN, /* Also once the line has ended, since an earlier command on it may change the target. */
	BIND_LATE,  /* Only then, since one does. */
	BIND_OBSCURED /* Only then, although a later command changes the target once more. */
};

enum tristate { NO, MAYBE, YES };

/** What a rule's conditions ask about one thing that an action sets. A text that is not known is NULL. */
struct traits {
	const char *branch; /* "" if it sets no branch. */
	const char *remote, *url;
	enum tristate force, deletes, tags, no_verify;
	strs words;
};

/** An action's hold on its effect across machines. gate/claims.h has the protocol. */
struct claim {
	const char *remote, *key, *commit;
	bool foreign;   /* Another machine made it. */
	bool overrules; /* The person takes back a success. */
	bw_outcome outcome;
};

struct action {
	struct actor who;
	const char *id, *kind, *key, *policy_digest;
	const char *call, *tool_use_id, *cwd, *transcript;
	const char *command, *description;
	strs argv;
	json_t *stated;             /* What its words say of its target, in its kind's own layout. */
	const char *location, *dir; /* Its folder: absolute, and within the worktree. */
	const char *head, *branch;  /* Before the line. */
	effect_list effects;
	json_t *expect;         /* What its kind's probe looks for; NULL if there is no probe. */
	const char *unresolved; /* Why its target cannot be known. */
	const char *impossible; /* Why it cannot start. */
	const char *missing_program;
	const char *follows; /* The action that must succeed before this one starts. */
	enum binding binding;
	bool rebranched; /* An earlier command changes the branch. */
	bool minor, hidden_exit;
	bool detached, background; /* It runs behind `&`; the host runs it in the background. */
	const char *begun_at;      /* If it was copied from another ledger. */

	strs variables;      /* Those that the line sets for it. */
	bool after_check;    /* It starts only if the checks on its line pass. */
	bool edited_after;   /* A later command on its line may change files. */
	bool proof_deferred; /* The watcher asks for the required proof, when it starts. */
	struct claim *claim;

	const char *at, *detail;
	int64_t started_by; /* The watcher's process, once that has seen it start. */
	bool seen_ending;   /* The watcher has its own exit code. */
	bw_outcome status;
	bool awaiting; /* Its status is unknown because it may still be running. */
	bool bound;
	bool ended_well; /* For the probe that follows exit code 0 at once. Never stored. */
	bool adopted;    /* The Node tool began it, and we are working out its effects. Never stored. */
};
typedef VEC(struct action *) action_list;

/** The `method` of an outcome that the watcher saw. */
#define BY_WATCHER "watcher"

/** Any later record about an action. */
struct action_update {
	const char *id, *detail, *method, *impossible, *location, *description;
	effect_list effects;
	json_t *stated, *expect;
	bw_outcome outcome;
	struct maybe exit_code;
	bool awaiting;
	int64_t pid;
	struct claim *claim; /* What the remote must hear about an action that was closed already. */
};

extern const struct layout action_layout, action_update_layout, claim_layout;
extern const char *const outcome_names[];

/** An action as its action.begun leaves it. */
struct action *action_begin(struct action *begun);
void action_apply(struct action *action, enum record_type type, const struct action_update *update);
struct action_update action_update_of(const struct action *action, bw_outcome outcome, const char *detail);

bool action_is_open(const struct action *action);
/** Whether no end of it has been reported. */
bool action_may_be_running(const struct action *action);
/** Whether its effects have yet to be worked out. */
bool action_is_unbound(const struct action *action);
/** A digest that is the same for the same effects. */
const char *effects_digest(scope *s, effect_list effects);

#endif
