/* Telling the agent's own work in a file from the person's, with neither git nor the ledger. */
#ifndef BW_GATE_OWN_WORK_H
#define BW_GATE_OWN_WORK_H

#include "base/file.h"
#include "gate/tool_call.h"

/** Before and after a call: note when programs that may write anything ran, and which named files it wrote.
 */
void own_work_note(const struct gate *g, const struct tool_call *c, bool after);
/** The real paths of the files that the call names to write. */
strs call_named_files(const struct gate *g, const struct tool_call *c);

/** The session's notes for @p worktree. */
buf own_work_read(const struct gate *g, const struct worktree *worktree);
/** Whether, by those notes, the agent was the last to write this. */
bool own_work_has(const buf *notes, const struct stat *st);

#endif
