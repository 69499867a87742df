/* A worktree with the policy that governs it and its ledger. */
#ifndef BW_GATE_SITE_H
#define BW_GATE_SITE_H

#include "git/snapshot.h"
#include "ledger/ledger.h"
#include "ledger/state.h"
#include "policy/policy.h"

/** Who acts. A person has no session. */
struct actor {
	const char *host, *session, *agent;
};

struct site {
	const struct repo *repo;
	struct policy *policy;
	const char *stamp;     /* Changes with the policy file; NULL if there is none. */
	bool borrowed;         /* The policy is that of the session's repository. */
	bool forgotten;        /* The policy is invalid, and no valid one is known. */
	struct ledger *ledger; /* As last read. */
};

/** The worktree that governs @p dir, or NULL. */
const struct repo *site_repo(scope *s, const char *dir, const struct actor *who);
struct site *site_open(scope *s, const struct repo *repo, const struct actor *who);

/** Read the ledger and let go of it. Damage is not a failure. */
int site_read(scope *s, struct site *site);
/** Lock the ledger for ledger_add(), until ledger_close(). BW_ELEDGER if it is damaged or too new. */
int site_lock(scope *s, struct site *site);
/** The fields that say who did something, and where. */
json_t *site_record(scope *s, const struct site *site, const struct actor *who);
/** Under the lock: keep a valid policy that the ledger has not seen. */
void site_note_policy(scope *s, const struct site *site, const struct actor *who);

/** Take over what the Node tool did, here and in the ledgers that it kept for linked worktrees. */
int site_adopt(scope *s, const struct site *site);

/** A small, disposable file with which a plain hook knows that the ledger needs nothing from it. */
const char *site_marker(scope *s, const struct repo *repo, const struct actor *who);
/** What the marker holds once the ledger is up to date. */
const char *site_marker_text(scope *s, const struct site *site, bool wrote);

#endif
