#ifndef BW_GATE_TURN_LINE_H
#define BW_GATE_TURN_LINE_H

#include "gate/evidence.h"

struct turn_changes {
	const char *tree;                           /* The complete one. */
	struct changed_files *in_session, *in_turn; /* NULL if this turn changed no file. */
};

struct turn_changes turn_changes_of(scope *s, const struct worktree *worktree, const struct session *session,
                                    const struct snapshot *files);
/** The line, and one more for each caveat and loss. None if the turn changed nothing. */
strs turn_lines(scope *s, const struct session *session, const struct evidence *evidence,
                const struct turn_changes *changes);

#endif
