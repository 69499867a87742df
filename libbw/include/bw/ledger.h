/** The append-only, hash-chained record. bw.h states the rules for errors, ownership and threads. */
#ifndef BW_LEDGER_H
#define BW_LEDGER_H

#include <bw/repo.h>

BW_BEGIN_DECLS

/** Told now and then how many of @p total bytes are done. */
typedef void (*bw_progress_fn)(unsigned long long done, unsigned long long total, void *arg);

/**
 * Check every record, in constant memory. Damage is an answer, not a failure: `ok` is false,
 * `line` is the first bad line and `error` says what is wrong with it.
 *
 *     { ok, entries, head, version, line, error }
 * @param progress Optional.
 * @since 0.1
 */
BW_API int bw_ledger_verify(char **json, bw_repo *repo, bw_progress_fn progress, void *arg, bw_error **err);

/**
 * Rebuild a damaged ledger from every record that can still be read, and keep the damaged file.
 * `needed` is false, and nothing is written, when the ledger is intact. `lost` counts the records
 * that are unreadable or missing, `altered` those carried over with a hash that does not match.
 *
 *     { needed, repaired, error, kept, carried, lost, altered, atRisk: [{ id, kind, command, why }] }
 * @param apply Zero only reports what would be done.
 * @since 0.1
 */
BW_API int bw_ledger_repair(char **json, bw_repo *repo, int apply, bw_error **err);

typedef struct {
	size_t size;         /**< Set to sizeof(bw_ledger_filter); zero the rest. */
	const char *session; /**< A session id or a prefix of one. */
	const char *type;    /**< A record type, or the part before its dot, such as "action". */
	long long since;     /**< Milliseconds since 1970, inclusive. 0 for no bound. */
	long long until;     /**< Likewise, exclusive. */
	size_t last;         /**< Only the newest this many that match. 0 for all. */
	const char *except;  /**< Record types to leave out, with spaces between them. @since 0.2 */
} bw_ledger_filter;

/** Given one record as a line of strict JSON, without its newline. Non-zero stops the reading. */
typedef int (*bw_record_fn)(const char *json, size_t len, void *arg);

/**
 * Stream records, oldest first, in constant memory. It does not verify the chain, and passes
 * over lines that cannot be read, so it works on a damaged ledger.
 * @param filter Optional.
 * @since 0.1
 */
BW_API int bw_ledger_read(bw_repo *repo, const bw_ledger_filter *filter, bw_record_fn each, void *arg,
                          bw_error **err);

/**
 * Add a record of your own, with its secrets masked. The gate's decisions never depend on it.
 * @param type Such as "task.proved".
 * @param json Its data: an object of at most 1 MiB.
 * @return 0; BW_EINVAL for a type of the gate's own; BW_ELEDGER.
 * @since 0.1
 */
BW_API int bw_ledger_append(bw_repo *repo, const char *type, const char *json, bw_error **err);

BW_END_DECLS
#endif
