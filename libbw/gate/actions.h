/* An action after it was admitted: learning its target late, and finding out how it ended. */
#ifndef BW_GATE_ACTIONS_H
#define BW_GATE_ACTIONS_H

#include "gate/worktree.h"
#include "kinds/kinds.h"
#include "rules/outcome.h"

/** Work out its effects from how things stand now. Gives its action.bound record, or NULL if it cannot. */
struct action_update *action_bind(scope *s, const struct worktree *worktree, struct action *action);
/** What more is known of an action that ended well, from its probe or the files. No lock may be held. */
struct probe_result action_confirm(scope *s, const struct worktree *worktree, struct action *action,
                                   const struct call_end *end);
/** The outcome that @p end gives it, with what action_confirm() found. */
struct action_update action_confirmed_outcome(scope *s, const struct action *action,
                                              const struct call_end *end, struct probe_result confirmed);
/** Whether it holds back every other action. */
bool action_blocks(const struct worktree *worktree, const struct action *action);
/** Sentences on the actions that block, of which only the first few are named. */
strs actions_trouble(scope *s, const struct worktree *worktree, bool only_unknown);
/** A sentence on an open action, with the way out. */
const char *action_trouble(scope *s, const struct action *action);

/** Whether a process with its words is at work in its repository. */
bool action_process_remains(scope *s, const struct action *action);
/** Whether the host has said that the session is over, or its process is gone. */
bool session_is_over(scope *s, const struct session *session);
/**
 * Probe each open action of the ledger as last read, with no lock held, and record what that settles.
 * @param[out] out Optional. Those actions, as they are afterwards.
 * @param call     Optional. The call being proposed: if its hook comes twice, it has not started yet.
 */
int actions_reconcile(action_list *out, scope *s, struct worktree *worktree, const char *call);

#endif
