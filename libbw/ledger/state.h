/*
 * What the records add up to. It is a JSON object, so that a checkpoint is simply its text. Each list
 * is oldest first and of bounded length, except that nothing which blocks is ever forgotten.
 *
 *   actions   the open ones: the data of action.begun, with status, detail and awaiting
 *   calls     tool calls that have not ended: the data of call.begun
 *   tallies   { worktree, kind, content, definition } with the fields of rules/fresh.h
 *   sessions  one for each host, session and worktree: the data of session.started, and what followed
 *   policies  { worktree, digest, where } of the last valid policy
 *   asks      refusals that `bw approve` can lift
 *   imports   how much of each linked worktree's own ledger has been taken over
 *   legacy    true while there are actions of the Node tool that have no `effects` yet
 */
#ifndef BW_LEDGER_STATE_H
#define BW_LEDGER_STATE_H

#include "base/js.h"

/** @param where The byte at which the record starts. A NULL record is passed over. */
void state_fold(scope *s, json_t *state, const json_t *record, int64_t where);

/** The newest item of one of the lists whose @p key is @p value, or NULL. */
json_t *state_find(const json_t *state, const char *list, const char *key, const char *value);
/** A NULL @p worktree matches any. */
json_t *state_session(const json_t *state, const char *host, const char *id, const char *worktree);
json_t *state_call(const json_t *state, const char *key, const char *worktree);
/** The worktree that a record speaks of. The Node tool knew only one. */
const char *worktree_of(const json_t *data);

/** Apply a later record to an action, which starts as action_new() of its action.begun. */
void action_apply(scope *s, json_t *action, const char *type, const json_t *data);
json_t *action_new(scope *s, json_t *begun);
bool action_is_open(const json_t *action);

#endif
