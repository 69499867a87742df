/*
 * Questions about actions that are no longer open.
 * They scan the stored bytes, so there is no index to trust.
 */
#ifndef BW_LEDGER_SEARCH_H
#define BW_LEDGER_SEARCH_H

#include "ledger/ledger.h"

/** An action that had the same effects, or may have had. */
struct precedent {
	const char *id; /* Of an action that did it, or may have; NULL if the effects are new. */
	const char *at;
	bool certain;
};
/**
 * @param spellings Several ways in which the same effects may be on record. The first that is found counts.
 * @param own       Optional. The id of an action that does not count.
 */
int search_precedent(struct precedent *out, scope *s, const struct ledger *ledger,
                     const effect_list *spellings, size_t count, const char *own);

/**
 * The action whose id starts with @p prefix, with or without `act_`.
 * BW_ENOTFOUND, or BW_EINVAL if there are several.
 */
int search_action(struct action **out, scope *s, const struct ledger *ledger, const char *prefix);
/**
 * The records of the newest session whose id starts with @p prefix, oldest first, each with the byte `where`
 * it starts. Those of its calls are left out, and so is all but the newest 5,000.
 */
int search_session(json_t **out, scope *s, const struct ledger *ledger, const char *prefix);
/** The records of this type that hold @p text, newest first. */
int search_records(json_t **out, scope *s, const struct ledger *ledger, enum record_type type,
                   const char *text);
/** Every action that the Node tool began in this file and that we have not adopted, oldest first. */
int search_legacy(action_list *out, scope *s, const file *f, int64_t size);

#endif
