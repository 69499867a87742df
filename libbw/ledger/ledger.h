/* The ledger under its lock: what it says now, and appending to it. */
#ifndef BW_LEDGER_LEDGER_H
#define BW_LEDGER_LEDGER_H

#include "ledger/fold.h"
#include "ledger/lines.h"
#include "ledger/record.h"

#include <bw/ledger.h>

enum ledger_mode { LEDGER_READ, LEDGER_WRITE };

struct ledger {
	const char *dir;
	enum ledger_mode mode;
	file *lock, *file; /* `file` is NULL while there is no ledger. */
	int64_t size;      /* Of the records that are on disk and whole. */
	struct link tip;
	struct fold *fold;
	const struct ledger_state *state; /* That of `fold`. With damage, as it was before the damage. */
	const char *damage;               /* What is wrong and the way out, or NULL. */
	int64_t bad_line;
	buf unsaved;
	int64_t unsaved_count;
	strs taken_in; /* Files to remove once `unsaved` is on disk. */
	int64_t checkpoint_seq;
};

/** Lock the ledger in @p dir and read it. Damage is not a failure here. */
int ledger_open(struct ledger **out, scope *s, const char *dir, enum ledger_mode mode);
/** Add a record to the state at once, and to the file at ledger_close(). @p value is the struct of its type.
 */
void ledger_add(scope *s, struct ledger *ledger, enum record_type type, const void *value);
/** The same for a record that is not the gate's. */
void ledger_add_json(scope *s, struct ledger *ledger, const char *type, const json_t *data);
/**
 * Write and sync what was added, all of it or none, and unlock. The ledger can still be read.
 * In LEDGER_READ nothing is written.
 */
int ledger_close(scope *s, struct ledger *ledger);
/** Why no side effect can be judged by this ledger, or NULL. */
const char *ledger_fault(scope *s, const struct ledger *ledger);

/**
 * The data of the record that starts at byte @p where, with its `at` and `seq`.
 * NULL if it cannot be read.
 */
json_t *ledger_data_at(scope *s, const struct ledger *ledger, int64_t where);

/* The parts of ledger_open(), which chain.c and repair.c share. */

/** Lock and open the file, and set `size` to all of it. */
int ledger_attach(struct ledger **out, scope *s, const char *dir, enum ledger_mode mode);
void ledger_unlock(scope *s, struct ledger *ledger);

struct chain_range {
	struct link head;
	int64_t from, to;
	int64_t fold_from; /* Records before this byte are only checked. */
	bw_progress_fn progress;
	void *progress_arg;
};
/** Read ledger.head into @p range. Do it under the lock. */
void chain_prepare(struct chain_range *range, scope *s, struct ledger *ledger);
/** Follow the chain from `tip`, and leave `size`, `tip`, `state` and `damage` as they then are. */
int chain_follow(scope *s, struct ledger *ledger, const struct chain_range *range);

/** Take `size`, `tip` and `state` from the checkpoint. False if there is none that can be trusted. */
bool checkpoint_load(scope *s, struct ledger *ledger);
/** Write one if enough has happened since the last. */
void checkpoint_save(scope *s, struct ledger *ledger);

/* The jobs behind <bw/ledger.h>, which describes their JSON. */
int ledger_verify(json_t **out, scope *s, const char *dir, bw_progress_fn progress, void *arg);
int ledger_repair(json_t **out, scope *s, const char *dir, bool apply);
int ledger_read(scope *s, const char *dir, const bw_ledger_filter *filter, bw_record_fn each, void *arg);

#endif
