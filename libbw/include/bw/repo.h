/** A Git worktree under the gate. bw.h states the rules for errors, ownership and threads. */
#ifndef BW_REPO_H
#define BW_REPO_H

#include <bw/error.h>

BW_BEGIN_DECLS

/** Holds paths only: every call reads the files, the policy and the ledger as they are then. */
typedef struct bw_repo bw_repo;

/**
 * Open the worktree that holds @p dir. A submodule or nested repository without a policy of its
 * own is governed from outside: this then opens the enclosing worktree that has one.
 * @return 0 or BW_ENOREPO.
 * @since 0.1
 */
BW_API int bw_repo_open(bw_repo **out, const char *dir, bw_error **err);

/** @since 0.1 */
BW_API void bw_repo_free(bw_repo *repo);

/** The absolute path of the worktree. @since 0.1 */
BW_API const char *bw_repo_root(const bw_repo *repo);

/** The git directory that all worktrees share. @since 0.1 */
BW_API const char *bw_repo_git_dir(const bw_repo *repo);

/** The folder that holds the ledger. It may not exist yet. @since 0.1 */
BW_API const char *bw_repo_state_dir(const bw_repo *repo);

/** Git's name for a linked worktree, as records give it; "" for the main one. @since 0.1 */
BW_API const char *bw_repo_worktree(const bw_repo *repo);

/**
 * The tree id that evidence is bound to, in hex. Its objects are in the repository or, until they
 * are pruned, in the folder `objects` of bw_repo_state_dir().
 * @param revision A commit's name, or NULL for the files as they are on disk now.
 * @since 0.1
 */
BW_API int bw_repo_tree(char **id, bw_repo *repo, const char *revision, bw_error **err);

/**
 * Like bw_repo_tree(), but with what the policy's evidence.ignore and the workflow leave out. Of those, a
 * large file, a huge folder and a nested repository stay as they were last seen.
 * @since 0.2
 */
BW_API int bw_repo_complete_tree(char **id, bw_repo *repo, const char *revision, bw_error **err);

/**
 * The folders that hold what bw_repo_complete_tree() looks at, as a JSON list of paths from the root, which
 * is ".". They are for a program that wants the system to tell it of changes. Those inside a submodule or a
 * nested repository are left out.
 * @since 0.2
 */
BW_API int bw_repo_folders(char **json, bw_repo *repo, bw_error **err);

/**
 * The recent sessions of every worktree, oldest first, as JSON. A session that worked in several
 * has an entry for each. `tree` is where it began, `completeTree` the same by bw_repo_complete_tree(),
 * and `lastTree` where its latest turn
 * ended. What is not known is left out.
 *
 *     [{ id, host, worktree, at, ended, over, wrote, tree, lastTree, head, model, effort, tokens,
 *        agents: [{ agent, agentType, worktree, at, ended, orphaned, outcome, tree, endTree,
 *                   model, effort, tokens, handOff, result }],
 *        calls: [{ call, agent, from, to, paths: [PATH], anywhere }] }]
 *
 * `calls`, since 0.2, are those that may have written, for the live sessions and the newest eight. Their
 * times are milliseconds since 1970, and one with no `to` may still be running. `paths` are the absolute
 * paths that it named, and `anywhere` says that it may have written others.
 * @since 0.1
 */
BW_API int bw_repo_sessions(char **json, bw_repo *repo, bw_error **err);

/**
 * Everything that `bw status` shows, as JSON. Runs no probe. Succeeds with an invalid policy or
 * a damaged ledger, and reports them.
 *
 *     { newerLedger, warning, head, branch, tree,
 *       policy: { source, error, vanished }, ledger: { error, entries },
 *       completion: as bw_evidence_json(), openActions: as bw_effects_json(),
 *       approvals: [{ id, command, reason, at, granted }],
 *       sessionsByHost: { HOST: { id, at } }, caveats: as bw_repo_accept(),
 *       lost: [{ point, command, paths, count }], todo: as bw_repo_summary(),
 *       session: null | { id, host, blocks, watched, evidence: [{ kind, runs, trees, failing }] } }
 * @since 0.1
 */
BW_API int bw_repo_status(char **json, bw_repo *repo, bw_error **err);

/**
 * The size of the state, as JSON, with the uncommitted files and folders that slow every look at the files.
 * All but the ledger and reviews is pruned to `boundBytes`.
 *
 *     { bytes, ledgerBytes, boundBytes, slow: [{ path, files, bytes }] }
 * @since 0.2
 */
BW_API int bw_repo_footprint(char **json, bw_repo *repo, bw_error **err);

/**
 * What one session did, from the ledger alone. `files` are those that differed from the session's start when
 * its latest turn ended. `session` is null, and the rest left out, if no session has been here.
 * `todo` is what is left for the person, each with a command to type.
 *
 *     { session: { id, host, at, over, midTurn, watched, sentBack },
 *       checks: [{ kind, required, status, command, counts, runs, failures, caveats }],
 *       files: { count, added, removed, list: [{ path, added, removed }] },
 *       effects: as bw_effects_json(), refused: [{ what, reason, at }],
 *       lost: [{ point, command, paths, count, restored, accepted }], notes: [TEXT],
 *       policyChanges: [{ at, digest, keys }], approvals: as bw_repo_status(),
 *       todo: [{ type, text, run }] }
 * @param session Its id or a prefix of that. NULL selects the newest in this worktree.
 * @return 0, BW_ENOTFOUND or BW_ELEDGER.
 * @since 0.2
 */
BW_API int bw_repo_summary(char **json, bw_repo *repo, const char *session, bw_error **err);

/**
 * Record that the person accepts the open caveats, the lost work that the status shows, and a policy that was
 * loosened during an agent's call.
 * `accepted` is false if there was nothing to accept. `policy` lists what the new file loosens.
 *
 *     { accepted, caveats: [{ kind, type, serious, test, file, text }], policy: [TEXT],
 *       lost: as bw_repo_status() }
 * @param apply Zero only reports what would be accepted.
 * @since 0.2
 */
BW_API int bw_repo_accept(char **json, bw_repo *repo, int apply, bw_error **err);

BW_END_DECLS
#endif
