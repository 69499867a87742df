#ifndef CLI_VIEWS_EVIDENCE_H
#define CLI_VIEWS_EVIDENCE_H

#include <jansson.h>

/* One entry of bw_evidence_json()'s results, with its kind padded to @width. */
void view_result(const json_t *result, int indent, int width);

/* The reason in a result, and the files that changed. */
void view_why_not_fresh(const json_t *result, int indent);

/* Every result, or a line saying that nothing is required. */
void view_results(const json_t *evidence, int indent);

/* What to type for the checks that are not fresh. */
void view_evidence_steps(const json_t *evidence);

/* Why the policy or the ledger keeps every check from counting, if it does. */
void view_evidence_fault(const json_t *evidence);

#endif
