/* A worktree with the policy that governs it and its ledger. */
#ifndef BW_GATE_WORKTREE_H
#define BW_GATE_WORKTREE_H

#include "git/snapshot.h"
#include "ledger/ledger.h"

#include "policy/policy.h"

struct worktree {
	const struct repo *repo;
	struct policy *policy;
	const char *stamp;     /* Changes with the policy file; NULL if there is none. */
	bool borrowed;         /* The policy is that of the session's repository. */
	bool forgotten;        /* The policy is invalid, and no valid one is known. */
	struct ledger *ledger; /* As last read. */
	strs loosenings;       /* What the policy file would permit, while that waits for the person. */
};

/** The worktree that governs @p dir, or NULL. */
const struct repo *worktree_repo(scope *s, const char *dir, const struct actor *who);
struct worktree *worktree_open(scope *s, const struct repo *repo, const struct actor *who);

/** Read the ledger and let go of it. Damage is not a failure. */
int worktree_read(scope *s, struct worktree *worktree);
/** The same, but BW_ELEDGER if it is damaged or too new. */
int worktree_read_sound(scope *s, struct worktree *worktree);
/** Lock the ledger for ledger_add(), until ledger_close(). BW_ELEDGER if it is damaged or too new. */
int worktree_lock(scope *s, struct worktree *worktree);
/** @p who, at work here. */
struct actor worktree_actor(const struct worktree *worktree, const struct actor *who);
/** Their session here, by the ledger as last read, or NULL. */
struct session *worktree_session(const struct worktree *worktree, const struct actor *who);
/** Under the lock: keep a valid policy that the ledger has not seen. */
void worktree_note_policy(scope *s, const struct worktree *worktree, const struct actor *who);

/** The last valid policy that the ledger has for it, or else for the main worktree; NULL if there is none. */
struct policy *worktree_seen_policy(scope *s, struct worktree *worktree);

/* held_policy.c */

/** If the file permits more than the policy that the ledger last saw, put that one back in force. */
void worktree_hold_policy(scope *s, struct worktree *worktree);
/** The same, but only if a call of the agent's is known to have written this file. */
void worktree_apply_hold(scope *s, struct worktree *worktree);
/** Under the lock: the person accepts the file. */
void worktree_release_policy(scope *s, struct worktree *worktree, const struct actor *who);

/* spool.c */

/** Add runs to the ledger or, if it cannot be written, to the spool. Afterwards the ledger as last read has
 * them. */
int worktree_record_runs(scope *s, struct worktree *worktree, run_list runs);
/** Only the second, after the failure that is noted in the scope. */
int worktree_spool_runs(scope *s, struct worktree *worktree, run_list runs);
/** A check ran, or is about to, and its result cannot be kept. The failure noted in the scope stays. */
void spool_note_loss(scope *s, const struct repo *repo, const char *kind);
/** The same should the scope or the process end before this file is removed. NULL if it cannot be made. */
const char *spool_expect(scope *s, const struct repo *repo, const char *kind);
/** Add to the ledger, which was just opened, what waits in the spool. */
void spool_collect(scope *s, const struct worktree *worktree);
/** A private folder that can be written even if the repository cannot; NULL if there is none. */
const char *spool_dir(scope *s, const struct repo *repo);
bool spool_holds(scope *s, const struct repo *repo, const char *path);

/** Take over what the Node tool did, here and in the ledgers that it kept for linked worktrees. */
int worktree_adopt(scope *s, const struct worktree *worktree);

/** A small, disposable file with which a plain hook knows that the ledger needs nothing from it. */
const char *worktree_marker(scope *s, const struct repo *repo, const struct actor *who);
/** What the marker holds once the ledger is up to date. */
const char *worktree_marker_text(scope *s, const struct worktree *worktree, enum writer writer);

#endif
