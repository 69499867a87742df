#ifndef CLI_VIEWS_REVIEW_H
#define CLI_VIEWS_REVIEW_H

#include "document.h"

void view_review(const json_t *review);
void view_reviews(const json_t *list);

/* Rows for `[{ kind, command, at }]`. */
void view_passes(const json_t *passes);

#endif
