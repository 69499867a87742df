/** The file that says what an agent may do. bw.h states the rules for errors, ownership and threads. */
#ifndef BW_POLICY_H
#define BW_POLICY_H

#include <bw/repo.h>

BW_BEGIN_DECLS

/** Where a worktree keeps its policy. */
#define BW_POLICY_PATH ".better-workflows/policy.json"

/** Lower is stricter, so a forgotten assignment grants nothing. */
typedef enum { BW_DENY = 0, BW_ASK = 1, BW_ALLOW = 2 } bw_decision;

typedef struct bw_policy bw_policy;

/**
 * Read the policy in force. An invalid file is not a failure here: see bw_policy_error().
 * @since 0.1
 */
BW_API int bw_policy_open(bw_policy **out, bw_repo *repo, bw_error **err);

/**
 * Validate policy text of at most 1 MiB.
 * @return 0, or BW_EPOLICY with the key or line at fault.
 * @since 0.1
 */
BW_API int bw_policy_parse(bw_policy **out, const char *text, size_t len, bw_error **err);

/** @since 0.1 */
BW_API void bw_policy_free(bw_policy *policy);

/** Why the file is invalid, or NULL. While it is, every side effect is denied. @since 0.1 */
BW_API const char *bw_policy_error(const bw_policy *policy);

/** The required kind of check at @p index, or NULL past the last. @since 0.1 */
BW_API const char *bw_policy_required(const bw_policy *policy, size_t index);

/** The decision, as of when the handle was made, for a kind of side effect. @since 0.1 */
BW_API bw_decision bw_policy_decision(const bw_policy *policy, const char *kind);

/**
 * The rules in force, as JSON. `source` is a path, "default" or "invalid". A rule's `origin` is
 * "rule" or "default"; `decision` is what holds now and `written` what the file says.
 *
 *     { source, error, vanished, digest, require: [KIND], ignore: [PATH], protect: [PATH], caveats,
 *       checks: [{ kind, required, builtin, exact, whole, summary, run, cwd, scope, argv: [[WORD]],
 *                  timeout }],
 *       actions: [{ kind, custom, minor, origin, decision, written, expiresAt, expired, argv, tools,
 *                   require }],
 *       opaque: { decision, written, expiresAt, expired },
 *       tdd: null | { mode, runner, tests }, review: null | { require, highRisk } }
 * @since 0.1
 */
BW_API const char *bw_policy_json(const bw_policy *policy);

/**
 * Look at the project and write a first policy with its real commands. `require` is empty when
 * no test command was found. `missing` names the programs of `run` that are not installed, and
 * `skipped` the commands that were found and will not do. Since 0.2 the policy allows a plain
 * push of a branch to origin, unless that is one of `mainBranches`.
 *
 *     { path, require: [KIND], checks: [{ kind, run, foundIn, inCi, missing: [PROGRAM] }],
 *       skipped: [{ kind, run, reason }], ignore: [PATH], mainBranches: [BRANCH] }
 * @return 0, or BW_EEXISTS if there is a policy.
 * @since 0.1
 */
BW_API int bw_policy_init(char **json, bw_repo *repo, bw_error **err);

BW_END_DECLS
#endif
