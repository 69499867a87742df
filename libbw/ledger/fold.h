/* Folding records into the state that they add up to. */
#ifndef BW_LEDGER_FOLD_H
#define BW_LEDGER_FOLD_H

#include "model/state.h"

/** A state with memory of its own, so that it outlives the scratch work that a record is folded from. */
struct fold {
	struct ledger_state *state;
	scope *memory, *spare;
	size_t waste; /* The bytes of the records that it has kept since it was last compacted. */
	size_t kept;  /* About what compacting costs, in such bytes. */
};

/** @param saved Optional: what model_write() made of a state. */
struct fold *fold_new(scope *s, const json_t *saved);
/** @param where The byte at which the line starts. One that is no record of the gate's is passed over. */
void fold_line(scope *s, struct fold *fold, const char *line, size_t len, int64_t where);
/** Keep a long fold small. Every pointer into the state but fold->state itself is then void. */
void fold_compact(scope *s, struct fold *fold);

#endif
