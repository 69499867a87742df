/** Check results bound to file contents. bw.h states the rules for errors, ownership and threads. */
#ifndef BW_EVIDENCE_H
#define BW_EVIDENCE_H

#include <bw/repo.h>

BW_BEGIN_DECLS

typedef enum {
	BW_EVIDENCE_MISSING = 0,      /**< The check never ran. */
	BW_EVIDENCE_STALE = 1,        /**< It ran on other content, or under another definition. */
	BW_EVIDENCE_FAILED = 2,       /**< It failed on this content. */
	BW_EVIDENCE_UNSTABLE = 3,     /**< Files changed while it ran. */
	BW_EVIDENCE_UNATTRIBUTED = 4, /**< It ran in a way that proves nothing. */
	BW_EVIDENCE_FRESH = 5         /**< It passed on this content. */
} bw_evidence_status;

/** The state of some checks at one moment. */
typedef struct bw_evidence bw_evidence;

/**
 * Judge checks against the files as they are now.
 * @param kinds Ended by NULL. NULL selects the kinds that the policy requires.
 * @return 0; BW_ENOTFOUND for a kind that the policy does not know; BW_ELEDGER for a damaged ledger.
 * @since 0.1
 */
BW_API int bw_evidence_open(bw_evidence **out, bw_repo *repo, const char *const *kinds, bw_error **err);

/** The same for the content of a commit, whatever is on disk. @since 0.1 */
BW_API int bw_evidence_open_at(bw_evidence **out, bw_repo *repo, const char *const *kinds,
                               const char *revision, bw_error **err);

/** @since 0.1 */
BW_API void bw_evidence_free(bw_evidence *evidence);

/** Non-zero if every check is fresh, the policy is valid and the ledger is of a known version. @since 0.1 */
BW_API int bw_evidence_ok(const bw_evidence *evidence);

/** The kind at @p index, or NULL past the last. @since 0.1 */
BW_API const char *bw_evidence_kind(const bw_evidence *evidence, size_t index);

/** BW_EVIDENCE_MISSING past the last. @since 0.1 */
BW_API bw_evidence_status bw_evidence_status_of(const bw_evidence *evidence, size_t index);

/**
 * The whole answer as JSON. The top `reason` is set when the policy or the ledger is at fault.
 * A result's `reason` says why it is not fresh, `changed` names up to 20 of `changedCount` files,
 * `run` is the policy's own command and `next` is what to type, if anything is known. `partial` says that
 * only a part of the check passed, and `counts` is a text such as "297 passed, 2 skipped".
 * `clean` is `ok` with no serious caveat.
 *
 *     { ok, clean, tree, reason, newerLedger,
 *       results: [{ kind, status, evidence, scope, reason, changed, changedCount, run, next,
 *                   partial, counts, caveats: [{ type, serious, test, file, text }] }] }
 * @since 0.1
 */
BW_API const char *bw_evidence_json(const bw_evidence *evidence);

/**
 * Record that @p command passed as @p kind on the content of a commit, on the word of @p signer. The caller
 * has verified that signature, as bw_attest_verify() does before it calls this.
 * @return 0; BW_EREFUSED unless the policy's evidence.trust lists the key, or if the check failed here.
 * @since 0.2
 */
BW_API int bw_evidence_accept_attested(bw_repo *repo, const char *kind, const char *revision,
                                       const char *command, const char *signer, bw_error **err);

/** A check that the caller runs itself, between bw_run_begin() and bw_run_end(). */
typedef struct bw_run bw_run;

/**
 * Note the files before a check. The caller then runs bw_run_argv() in bw_run_dir().
 * @param argv Ended by NULL. NULL selects the policy's own command for @p kind.
 * @param dir  Where @p argv will run. NULL selects the worktree's root, or the check's `cwd`.
 * @return 0; BW_ENOTFOUND for an unknown kind or a missing folder; BW_EREFUSED if the policy names
 *         no command.
 * @since 0.1
 */
BW_API int bw_run_begin(bw_run **out, bw_repo *repo, const char *kind, const char *const *argv,
                        const char *dir, bw_error **err);

/** The program and its arguments, ended by NULL. @since 0.1 */
BW_API const char *const *bw_run_argv(const bw_run *run);

/** @since 0.1 */
BW_API const char *bw_run_dir(const bw_run *run);

/** The command as a person would type it. @since 0.1 */
BW_API const char *bw_run_command(const bw_run *run);

/** A path, private to the user and pruned by age, where the caller may keep the output. bw_run_end()
 * reads the runner's summary from it. @since 0.1 */
BW_API const char *bw_run_log_path(const bw_run *run);

/**
 * Record how the check ended. Once that has succeeded, another call is BW_EINVAL.
 * @param[out] status Optional. The state of this kind afterwards.
 * @param exit_code   Negative if it was interrupted or never started: that proves nothing.
 * @since 0.1
 */
BW_API int bw_run_end(bw_evidence_status *status, bw_run *run, int exit_code, bw_error **err);

/** Without bw_run_end(), nothing is recorded. @since 0.1 */
BW_API void bw_run_free(bw_run *run);

BW_END_DECLS
#endif
