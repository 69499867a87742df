/*
 * Questions about actions that are no longer open.
 * They scan the stored bytes, so there is no index to trust.
 */
#ifndef BW_LEDGER_SEARCH_H
#define BW_LEDGER_SEARCH_H

#include "ledger/ledger.h"

/**
 * Effects are [{ slot, value }]: a slot is something in the world, such as a branch of a remote, and the
 * value is what an action makes of it. Effects are a repeat if each slot already has its value. One that
 * is `guessed` may not be meant at all, so it does not matter that its slot was never touched. One
 * that lies `within` another slot, as a file in a release, is new again whenever that slot is set.
 */
struct precedent {
	const char *id; /* Of an action that did it, or may have; NULL if the effects are new. */
	const char *at;
	bool certain;
};
int search_precedent(struct precedent *out, scope *s, const struct ledger *ledger, const json_t *effects);

/**
 * The action whose id starts with @p prefix, with or without `act_`, as state.h would hold it.
 * BW_ENOTFOUND, or BW_EINVAL if there are several.
 */
int search_action(json_t **out, scope *s, const struct ledger *ledger, const char *prefix);
/** Every action that the Node tool began in this file and that we have not adopted, by id, oldest first. */
int search_legacy(json_t **out, scope *s, const file *f, int64_t size);

#endif
