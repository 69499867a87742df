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

/** Take over what the Node tool did, here and in the ledgers that it kept for linked worktrees. */
int worktree_adopt(scope *s, const struct worktree *worktree);

/** A small, disposable file with which a plain hook knows that the ledger needs nothing from it. */
const char *worktree_marker(scope *s, const struct repo *repo, const struct actor *who);
/** What the marker holds once the ledger is up to date. */
const char *worktree_marker_text(scope *s, const struct worktree *worktree, enum writer writer);

#endif
