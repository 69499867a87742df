/* What discard_facts.c finds at risk, for discard.c to save. */
#ifndef BW_GATE_DISCARD_H
#define BW_GATE_DISCARD_H

#include "gate/own_work.h"
#include "gate/persons_lines.h"
#include "git/points.h"

/** What a call puts at risk in one repository. */
struct risk {
	struct worktree *worktree; /* Which governs it, and keeps the point. */
	const struct repo *repo;
	buf notes; /* Of the agent's own work. */
	struct point point;
	int64_t bytes;
};

/** NULL where bw keeps no state. */
struct risk *risk_at(struct gate *g, struct tool_call *c, const char *dir);
/** The point's entry for this file, which is made if there is room. */
struct point_file *risk_add(scope *s, struct risk *risk, const char *path, int64_t size);

#endif
