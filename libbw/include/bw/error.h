/** Error codes and messages. bw.h states the rules for errors, ownership and threads. */
#ifndef BW_ERROR_H
#define BW_ERROR_H

#include <stddef.h>

#define BW_API __attribute__((visibility("default")))
#ifdef __cplusplus
#define BW_BEGIN_DECLS extern "C" {
#define BW_END_DECLS }
#else
#define BW_BEGIN_DECLS
#define BW_END_DECLS
#endif

BW_BEGIN_DECLS

enum {
	BW_ENOMEM = -1,     /**< Out of memory. */
	BW_EINVAL = -2,     /**< An argument is wrong. */
	BW_ENOREPO = -3,    /**< The directory is not in a Git worktree. */
	BW_EPOLICY = -4,    /**< The policy is invalid. */
	BW_ELEDGER = -5,    /**< The ledger is damaged, or a newer version wrote it. */
	BW_EIO = -6,        /**< A file could not be read or written. */
	BW_EPROGRAM = -7,   /**< git or another program is missing, or failed. */
	BW_ETIMEOUT = -8,   /**< A deadline passed. */
	BW_ELIMIT = -9,     /**< The input is past a stated limit. */
	BW_ENOTFOUND = -10, /**< Nothing has that name or id. */
	BW_EEXISTS = -11,   /**< It exists already. */
	BW_EREFUSED = -12   /**< The request is well formed, but the present state rules it out. */
};

typedef struct bw_error bw_error;

/** The BW_E* code. @since 0.1 */
BW_API int bw_error_code(const bw_error *err);

/** What went wrong and what to do about it, safe to print. @since 0.1 */
BW_API const char *bw_error_message(const bw_error *err);

/** @since 0.1 */
BW_API void bw_error_free(bw_error *err);

/** Release a string that the library returned through a `char **`. @since 0.1 */
BW_API void bw_free(void *text);

BW_END_DECLS
#endif
