/**
 * Side effects, and a person's ways to settle them. Only the gate admits one (gate.h).
 * bw.h states the rules for errors, ownership and threads.
 */
#ifndef BW_EFFECT_H
#define BW_EFFECT_H

#include <bw/repo.h>

BW_BEGIN_DECLS

typedef enum {
	BW_OUTCOME_UNKNOWN = 0, /**< It may or may not have happened. */
	BW_OUTCOME_PENDING = 1, /**< Admitted, and no end was reported. */
	BW_OUTCOME_FAILED = 2,  /**< It did not happen. */
	BW_OUTCOME_SUCCESS = 3  /**< It happened. */
} bw_outcome;

/** A list of actions at one moment. */
typedef struct bw_effects bw_effects;

/** The actions that are pending or unknown, oldest first. Runs no probe. @since 0.1 */
BW_API int bw_effects_open(bw_effects **out, bw_repo *repo, bw_error **err);

/**
 * Ask git, gh and npm about each open action, and record what that settles. The list holds every
 * action that was open, with its outcome now.
 * @since 0.1
 */
BW_API int bw_effects_reconcile(bw_effects **out, bw_repo *repo, bw_error **err);

/**
 * Record a person's word on an action, open or settled. The list holds that action.
 * @param id      The id or a unique prefix of it, with or without `act_`.
 * @param outcome BW_OUTCOME_SUCCESS or BW_OUTCOME_FAILED.
 * @param note    How they know. Required.
 * @return 0; BW_ENOTFOUND; BW_EINVAL, also for an ambiguous prefix.
 * @since 0.1
 */
BW_API int bw_effects_settle(bw_effects **out, bw_repo *repo, const char *id, bw_outcome outcome,
                             const char *note, bw_error **err);

/**
 * Permit one repeat of an action that succeeded. The list holds that action.
 * @return 0; BW_ENOTFOUND; BW_EREFUSED if it is open or failed.
 * @since 0.1
 */
BW_API int bw_effects_again(bw_effects **out, bw_repo *repo, const char *id, bw_error **err);

/**
 * Admit once a call that was refused because its host cannot ask.
 * @param[out] json `{ id, command, reason, at, granted }`.
 * @param id        From the refusal, or a unique prefix of it, with or without `ask_`.
 * @since 0.1
 */
BW_API int bw_effects_approve(char **json, bw_repo *repo, const char *id, bw_error **err);

/** @since 0.1 */
BW_API void bw_effects_free(bw_effects *effects);

/** The id at @p index, or NULL past the last. @since 0.1 */
BW_API const char *bw_effects_id(const bw_effects *effects, size_t index);

/** @since 0.1 */
BW_API bw_outcome bw_effects_outcome(const bw_effects *effects, size_t index);

/**
 * The list as JSON. `blocking` is true when the action holds back every other; `detail` says what
 * is known, or why nothing is.
 *
 *     [{ id, kind, status, command, detail, blocking, at, host, session, description }]
 * @since 0.1
 */
BW_API const char *bw_effects_json(const bw_effects *effects);

BW_END_DECLS
#endif
