/* Reviews, as the ledger's review.* records add up. */
#ifndef BW_WORKFLOW_REVIEW_H
#define BW_WORKFLOW_REVIEW_H

#include "workflow/core/work.h"

/** Each review as <bw/workflow.h> gives it, the newest first. */
int reviews_read(json_t **out, work *w);
/** A NULL @p prefix selects the one that is open in this worktree, or else the only one. */
int review_find(json_t **out, work *w, const char *prefix);
bool review_is_open(const json_t *review);
/** The reviews whose receipt is for @p tree, the newest first. A severe finding in it cancels older ones. */
json_t *reviews_of_tree(scope *s, const json_t *reviews, const char *tree);

/** Check a lens's findings, and put their known keys in one spelling. */
int findings_read(json_t **out, scope *s, const char *text, size_t len);
/** The state that a review's findings lead to: "approved", "correction_required" or "escalated". */
const char *findings_verdict(const json_t *findings);
/** Whether it is severe and caused by the candidate, or might be. */
bool finding_is_severe(const json_t *finding);

/**
 * Whether a delivery, `{ kind, commits, remote }`, has the receipts that it needs.
 * @param[out] refusal NULL if it has.
 */
int receipt_check(const char **refusal, work *w, const json_t *delivery);

#endif
