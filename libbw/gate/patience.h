/* How long a hook waits for others. The scope counts the time; see scope.patience. */
#ifndef BW_GATE_PATIENCE_H
#define BW_GATE_PATIENCE_H

#include "base/clock.h"
#include "gate/worktree.h"

/** For locks, remotes and other sessions together. It leaves a second for the work itself. */
enum { HOOK_PATIENCE = 9 * SECOND };

/** Whether a hook should not ask what is called @p name, since it gave no answer a short while ago. */
bool was_silent_lately(scope *s, const struct repo *repo, const char *name);
/** After asking it: remember whether it kept us waiting in vain. */
void note_silence(scope *s, const struct repo *repo, const char *name);

/** Whether another session's side effect is under way and worth waiting for. Start with @p last_seen at 0. */
bool another_is_running(scope *s, const struct worktree *worktree, const struct actor *who,
                        int64_t *last_seen);

#endif
