/*
 * Side effects that happen once across clones. A Git remote is the coordinator, through two refs that one
 * atomic push sets: refs/bw/claims/KEY, for the effect, and refs/bw/open, which only one machine can hold at
 * a time.
 */
#ifndef BW_GATE_CLAIMS_H
#define BW_GATE_CLAIMS_H

#include "gate/tool_call.h"

/** Whether these are the words of our own push of a claim. */
bool is_claim_push(strs words);

/* No lock may be held for any of these. */

/** Give each action that the policy shares its claim, before it is recorded. */
void gather_claims(struct gate *g, struct tool_call *c);
/** Once they are reserved here, claim them on their remotes. If that fails, the call is refused. */
int call_claim(struct gate *g, struct tool_call *c);
/** Tell the remotes how the claimed actions of the ledger, as last read, have ended. What fails is tried
 * again later. */
void claims_publish(scope *s, struct worktree *worktree);
/** Record the open claims of other machines as unknown actions. */
int claims_fetch(scope *s, struct worktree *worktree);
/** How the machine that holds this action's claim says that it ended. */
struct probe_result claim_probe(scope *s, const struct worktree *worktree, const struct claim *claim);

#endif
