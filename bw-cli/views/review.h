#ifndef CLI_VIEWS_REVIEW_H
#define CLI_VIEWS_REVIEW_H

#include "document.h"
#include "output.h"

void view_review(const json_t *review);
void view_reviews(const json_t *list);

/* How the state of a review looks and reads, and how a finding looks. */
enum style review_style(const json_t *review);
const char *review_words(const json_t *review);
enum style finding_style(const json_t *finding);

/* Rows for `[{ kind, command, at }]`. */
void view_passes(const json_t *passes);

/* The attestation that was verified for these files, if the status has one. */
void view_attestation(const json_t *status);

#endif
