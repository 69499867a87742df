/* The lines that the person had not committed in a file that the agent goes on to write. */
#ifndef BW_GATE_PERSONS_LINES_H
#define BW_GATE_PERSONS_LINES_H

#include "gate/gate.h"

/** Hashes of the lines that are not blank, sorted. */
typedef VEC(uint64_t) line_set;

line_set lines_of(scope *s, const buf *text);
/** Those of @p lines that @p others has, or else those that it lacks. */
line_set lines_filter(scope *s, line_set lines, line_set others, bool has);

/**
 * Where the person's uncommitted lines of a file are noted once the agent writes to it. An empty note stands
 * for the whole of a file that is too large for that.
 */
const char *persons_lines_path(const struct gate *g, const struct worktree *worktree, const char *path);
bool persons_lines_read(line_set *out, scope *s, const char *note);

#endif
