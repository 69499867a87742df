/**
 * libbw-workflow: tasks, TDD, specs, changes, review, attestations, agents, messages and profiles,
 * on libbw's ledger. Link it with `pkg-config libbw-workflow`.
 *
 * bw.h states the rules for errors, ownership and threads. Each function gives the JSON document
 * that its `bw` command prints with --json; release it with bw_free(). What the present state rules
 * out is BW_EREFUSED, and the message gives the way forward. A list of strings ends in NULL, and a
 * NULL list is empty.
 */
#ifndef BW_WORKFLOW_H
#define BW_WORKFLOW_H

#include <bw/bw.h>

BW_BEGIN_DECLS

/*
 * Tasks. A name stands for odd/tasks/NAME.md or, failing that, the tasks of the OpenSpec change NAME. Since
 * 0.2, a NULL name selects the active one, or else the only one. Unless a function says otherwise, it gives
 * the document:
 *
 *     { name, path, title, objective, problem, scope: [PATH], excluded: [PATH], constraints: [TEXT],
 *       acceptance: [TEXT], evidence: [TEXT], nextStep, phase, complete, mirror, mirrorDetail, warnings,
 *       taskCount, doneCount, tasks: [{ id, text, done, proof, note, line, signer, phases, caveats }] }
 *
 * `proof` is "fresh" while the checks that proved the task hold for the files as they are, "attested" while
 * a verified attestation says that they do, "stale", "manual" (`note` is the reason) or "none". `complete`
 * needs at least one task, and each done with fresh, attested or manual proof. `mirror` is "synced" or
 * "pending", and null for a change; only a change has `phase`. `tasks` holds the first 10,000, and a task's
 * last three keys are left out where it has none.
 */

/** @return 0 or BW_EEXISTS. @since 0.1 */
BW_API int bw_task_new(char **json, bw_repo *repo, const char *name, const char *goal,
                       const char *const *scope, bw_error **err);

/** The document also has `id`, that of the new task. @since 0.1 */
BW_API int bw_task_add(char **json, bw_repo *repo, const char *name, const char *text, bw_error **err);

/**
 * `{ active, documents: [DOCUMENT | { name, path, error }] }`, the most recently changed first.
 * @since 0.1
 */
BW_API int bw_task_list(char **json, bw_repo *repo, bw_error **err);

/** @since 0.1 */
BW_API int bw_task_show(char **json, bw_repo *repo, const char *name, bw_error **err);

/**
 * Tick a task, if the required checks are fresh. The document also has the task's `id`.
 * @param manual Optional. Why no check can cover it.
 * @since 0.1
 */
BW_API int bw_task_done(char **json, bw_repo *repo, const char *name, const char *id, const char *manual,
                        bw_error **err);

typedef struct {
	size_t size;     /**< Set to sizeof(bw_task_edit); zero the rest. */
	const char *why; /**< Required for a change of plan. */
	const char *goal, *next_step;
	const char *const *scope;  /**< Paths or globs to add. */
	const char *const *add;    /**< Texts of new tasks. */
	const char *const *reopen; /**< Ids of finished tasks. */
	const char *const *drop;   /**< Ids of open tasks. */

	/* Since 0.2. */
	const char *problem;
	const char *const *constraints, *const *acceptance; /**< Sentences to add. */
	const char *const *exclude;                         /**< Paths to put out of scope. */
	const char *const *unlist;                          /**< Paths to take off either list. */
	int replace_scope;                                  /**< Non-zero first empties the scope. */
} bw_task_edit;

/** Like bw_task_new(), with all that @p edit gives. Its `goal` is required. @since 0.2 */
BW_API int bw_task_start(char **json, bw_repo *repo, const char *name, const bw_task_edit *edit,
                         bw_error **err);

/** Apply an accepted change, all of it or none, and record the reason. @since 0.1 */
BW_API int bw_task_change(char **json, bw_repo *repo, const char *name, const bw_task_edit *edit,
                          bw_error **err);

/**
 * Where work stands: `{ document: DOCUMENT | null, stale: [TEXT], tdd: SETTINGS, text }`.
 * @param name Makes this document the active one. NULL selects the one that is.
 * @since 0.1
 */
BW_API int bw_task_resume(char **json, bw_repo *repo, const char *name, bw_error **err);

/** Retry the mirror of one document, or with NULL of all. Gives them as bw_task_list() does. @since 0.1 */
BW_API int bw_task_sync(char **json, bw_repo *repo, const char *name, bw_error **err);

/**
 * The settings, which are the first six keys, and what the recorded runs show. `source` is "policy",
 * "openspec" or "default"; `runner` is a kind of check and `command` its exact words, if known.
 * `untested` are the source files that changed with no RED before their GREEN.
 *
 *     { mode, source, runner, command, tests: [PATH], warning,
 *       phases: [PHASE], runs: [{ phase, at, command, tree }], untested: [PATH], exemptions: [{ why, at }] }
 * @since 0.1
 */
BW_API int bw_tdd_status(char **json, bw_repo *repo, bw_error **err);

/** Excuse this turn's changes from the cycle. Gives the status. @since 0.1 */
BW_API int bw_tdd_exempt(char **json, bw_repo *repo, const char *why, bw_error **err);

/*
 * Specs in OpenSpec's layout. Each function gives the change's state. `next` is "proposal", "specs",
 * "design", "tasks", "apply", "verify" or "archive", and null once it is archived. Since 0.2, a NULL change
 * selects the active one, or else the only one.
 *
 *     { change, path, next, advice, artifacts: [{ phase, path, ready }], tasks: [TASK], scope, complete }
 */

/** @return 0 or BW_EEXISTS. @since 0.1 */
BW_API int bw_sdd_new(char **json, bw_repo *repo, const char *change, bw_error **err);

/** @since 0.1 */
BW_API int bw_sdd_status(char **json, bw_repo *repo, const char *change, bw_error **err);

/**
 * Write the verification report and the TDD evidence. The state also has `passed`, `problems` (a list of
 * sentences) and `report` (its path).
 * @since 0.1
 */
BW_API int bw_sdd_verify(char **json, bw_repo *repo, const char *change, bw_error **err);

/** Have `openspec` merge and move the change. BW_EPROGRAM if that program is missing or fails. @since 0.1 */
BW_API int bw_sdd_archive(char **json, bw_repo *repo, const char *change, bw_error **err);

/**
 * What a session and its subagents changed. `status` is "added", "deleted", "modified" or "renamed";
 * `agent` is null for the session itself; `unclear` says why authorship is in doubt, or is null.
 * A file whose content was not kept counts as binary, and also has `unread`. `others` are the files that
 * changed while no call of the session was running.
 *
 *     { session, host, added, removed, notes: [TEXT],
 *       files: [{ path, oldPath, status, added, removed, binary, worktree, agent, unclear, patch }],
 *       agents: [{ id, type, files, added, removed }], others: [FILE] }
 * @param session An id or a unique prefix. NULL selects the caller's own, or else the newest.
 * @param patch   Non-zero adds each file's `patch`.
 * @since 0.1
 */
BW_API int bw_changes(char **json, bw_repo *repo, const char *session, int patch, bw_error **err);

/*
 * Review. An id may be a unique prefix or, since 0.2, NULL for the one that is open. Unless a function says
 * otherwise, it gives the review. `state` is "reviewing", "correction_required", "escalated", "approved",
 * "waived" or "abandoned"; `next` says how to leave it. `receipt` is null, or the tree that it vouches for. A
 * severe finding is `settled` as "corrected" or "waived"; `foundIn` names the other review of this content
 * that it comes from.
 *
 *     { id, at, state, next, worktree, base, baseTree, tree, receipt, risk, reasons: [TEXT], lines, budget,
 *       correction, fileCount, lenses: [NAME], pending: [NAME], evidence: [{ kind, command, at }], note,
 *       findings: [{ lens, severity, causal_disposition, severe, settled, foundIn, ... }] }
 */

/**
 * Freeze the files as they are. The review also has `files`, as in bw_changes().
 * @param base Optional: a revision, or "none" to review everything. Otherwise HEAD, or with nothing
 *             uncommitted, the branch's upstream.
 * @param risk Optional: "low", "medium" or "high". It can only raise the tier.
 * @since 0.1
 */
BW_API int bw_review_start(char **json, bw_repo *repo, const char *base, const char *risk, bw_error **err);

/** `{ id, patch }`. @since 0.1 */
BW_API int bw_review_diff(char **json, bw_repo *repo, const char *id, bw_error **err);

/** @since 0.1 */
BW_API int bw_review_show(char **json, bw_repo *repo, const char *id, bw_error **err);

/** `{ reviews: [REVIEW] }`, the newest first. @since 0.1 */
BW_API int bw_review_list(char **json, bw_repo *repo, bw_error **err);

/**
 * Submit one lens's findings.
 * @param findings At most 256 KiB of JSON: an array, or an object with the array `findings`. Each has a
 *                 `severity` (blocker, critical, warning, suggestion), and for the first two a
 *                 `causal_disposition` (introduced, behavior-activated, worsened, pre-existing, base-only,
 *                 unknown). Other keys are kept.
 * @since 0.1
 */
BW_API int bw_review_lens(char **json, bw_repo *repo, const char *id, const char *lens, const char *findings,
                          size_t len, bw_error **err);

/** Weigh the findings or, after them, the correction. @since 0.1 */
BW_API int bw_review_finish(char **json, bw_repo *repo, const char *id, bw_error **err);

/** @since 0.1 */
BW_API int bw_review_abandon(char **json, bw_repo *repo, const char *id, bw_error **err);

/** A person's word in place of an approval, for the candidate and its correction so far. @since 0.1 */
BW_API int bw_review_waive(char **json, bw_repo *repo, const char *id, const char *note, bw_error **err);

/** Make this user's signing key: `{ public, path }`. BW_EEXISTS if there is one. @since 0.1 */
BW_API int bw_key_new(char **json, bw_error **err);

/** The same for the key that exists. BW_ENOTFOUND if there is none. @since 0.1 */
BW_API int bw_key_show(char **json, bw_error **err);

/**
 * Sign that a commit's content passed its policy's checks, and keep that in refs/notes/bw.
 *
 *     { commit, tree, checkedTree, public, checks: [{ kind, command, at, tests, partial, caveats }], review,
 *       tasks: [{ path, id, task, manual, phases }], envelope }
 * @param revision NULL selects HEAD.
 * @since 0.1
 */
BW_API int bw_attest(char **json, bw_repo *repo, const char *revision, bw_error **err);

/**
 * Whether a trusted key vouches for a commit. It needs no ledger, and "no" is an answer. A "yes" is
 * remembered for bw_attest_find() and the tasks. `signer` is the name after the key in the file, or else the
 * key. `counted` are the checks that are now fresh because the policy trusts that key.
 *
 *     { ok, reason, commit, tree, checkedTree, public, signer, checks, review, tasks, counted, warning }
 * @param keys The path of a file with one public key to a line.
 * @since 0.1
 */
BW_API int bw_attest_verify(char **json, bw_repo *repo, const char *revision, const char *keys,
                            bw_error **err);

/**
 * The attestation that was verified in this clone for a tree of bw_repo_tree().
 *
 *     { attestation: null | { commit, checkedTree, public, signer, checks, review } }
 * @since 0.2
 */
BW_API int bw_attest_find(char **json, bw_repo *repo, const char *tree, bw_error **err);

/**
 * Recent sessions and their subagents. `state` is "running", "completed", "aborted" or "lost". What a
 * host did not report is null.
 *
 *     { sessions: [{ id, host, state, worktrees: [NAME], at, elapsedMs, model, effort, tokens,
 *         agents: [{ id, type, state, worktree, at, elapsedMs, model, effort, tokens, handOff, result }] }] }
 * @since 0.1
 */
BW_API int bw_agents(char **json, bw_repo *repo, bw_error **err);

/**
 * The session that this process runs in: `{ id, host }`. BW_ENOTFOUND if that cannot be told.
 * @param repo Optional. If no ancestor process is a host, its only live session is taken.
 * @since 0.1
 */
BW_API int bw_session_id(char **json, bw_repo *repo, bw_error **err);

/** This user's live sessions, in any repository: `{ sessions: [ID] }`. @since 0.1 */
BW_API int bw_session_list(char **json, bw_error **err);

/**
 * Hand a live session a text of at most 8 KiB, once: `{ accepted, to }`.
 * @param from The sender's session id. NULL names the session that this process runs in, if any.
 * @param to   An id, or a unique prefix of at least 8 characters.
 * @return 0; BW_ENOTFOUND for an ended or unknown session; BW_ELIMIT; BW_EREFUSED if its inbox is full.
 * @since 0.1
 */
BW_API int bw_session_send(char **json, const char *from, const char *to, const char *text, bw_error **err);

/*
 * Profiles belong to the user; "default" always exists. `repo` is optional throughout. Each function gives
 * all profiles and what is in force. The roles are orchestrator, map, implement, verify and review. An
 * `origin` is "repository", "user" or "default". A null model or effort leaves the host's own. A host that
 * is named in `hosts` takes those roles in place of `roles`. `carried` is false while bw_profile_carry() has
 * yet to succeed for what is in force, and null without a repository.
 *
 *     { profiles: [{ name, persona, routing, roles: ROLES, hosts: { HOST: ROLES } }], warning, carried,
 *       chosen: { orchestrator: { name, origin }, workers: { name, origin } },
 *       inForce: { persona, routing, roles, hosts } }
 *     ROLES = { ROLE: { model, effort } }
 */

/** @since 0.1 */
BW_API int bw_profile_list(char **json, bw_repo *repo, bw_error **err);

/** @param from Optional: a profile to copy. @return 0 or BW_EEXISTS. @since 0.1 */
BW_API int bw_profile_new(char **json, bw_repo *repo, const char *name, const char *from, bw_error **err);

/**
 * @param settings Each is KEY=VALUE: persona, routing, ROLE.model or ROLE.effort, where "workers" stands
 *                 for every role but the orchestrator. HOST.ROLE.model and HOST.ROLE.effort hold for one
 *                 host. An empty value removes the setting.
 * @since 0.1
 */
BW_API int bw_profile_set(char **json, bw_repo *repo, const char *name, const char *const *settings,
                          bw_error **err);

enum {
	BW_PROFILE_ORCHESTRATOR = 1, /**< With the persona and the routing note. */
	BW_PROFILE_WORKERS = 2,      /**< With neither of these two, both switch. */
	BW_PROFILE_USER = 4          /**< For all of the user's repositories, not only @p repo. */
};

/** Switch, in one atomic step. A NULL @p name withdraws the choice. @since 0.1 */
BW_API int bw_profile_use(char **json, bw_repo *repo, const char *name, unsigned flags, bw_error **err);

/** Writes @p in_force, which is that part of the document, into hosts' settings. Returns 0 if it did. */
typedef int bw_profile_carrier(const char *in_force, void *arg);

/**
 * Call @p carry while no profile can change, and remember for @p repo, which is required, whether it
 * finished. Its failure shows as `carried`. It may call no other function on profiles.
 * @since 0.1
 */
BW_API int bw_profile_carry(char **json, bw_repo *repo, bw_profile_carrier *carry, void *arg, bw_error **err);

/** BW_EREFUSED while the user or @p repo has chosen it. @since 0.1 */
BW_API int bw_profile_delete(char **json, bw_repo *repo, const char *name, bw_error **err);

/** The gate's way in. It is not for other callers, and its JSON may change with any release. */
BW_API int bw_workflow_advise(char **json, const char *question, bw_error **err);

BW_END_DECLS
#endif
