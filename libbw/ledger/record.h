/* One line of the ledger and its place in the chain. docs/ledger.md defines the format. */
#ifndef BW_LEDGER_RECORD_H
#define BW_LEDGER_RECORD_H

#include "base/hash.h"
#include "base/js.h"

enum { LEDGER_VERSION = 1 };

/** The newest record of a chain. */
struct link {
	int64_t seq;
	int64_t version; /* The highest so far. */
	char hash[HASH_HEX + 1];
};

struct link link_start(void);
/** The line, without its newline, that follows @p chain. The chain moves on to it. */
const char *record_make(scope *s, struct link *chain, const char *at, const char *type, const json_t *data,
                        int64_t version);
/** NULL if the line follows @p chain, which then moves on to it; otherwise what is wrong. */
const char *record_check(scope *s, struct link *chain, const char *line, size_t len);
/** Whether the line's own hash is right, wherever it stands. */
bool record_is_whole(scope *s, const char *line, size_t len);
/** NULL unless it is an object with a type. */
json_t *record_parse(scope *s, const char *line, size_t len);
/** A copy of a parsed record's data, with its `at` and `seq`. */
json_t *record_data(scope *s, const json_t *record);

/** What ledger.head says; seq is 0 if it is missing or empty. False if it cannot be understood. */
bool head_read(struct link *out, scope *s, const char *dir);
int head_write(scope *s, const char *dir, const struct link *tip);

#endif
