/* The one spelling of a JSON value that is hashed. docs/ledger.md defines it. */
#ifndef BW_BASE_CANONICAL_H
#define BW_BASE_CANONICAL_H

#include "base/js.h"

const char *canonical(scope *s, const json_t *value);
/** The SHA-256 of canonical(), in hex. */
const char *canonical_digest(scope *s, const json_t *value);

/**
 * Put compact JSON text in canonical order without decoding its values, so that what no C parser
 * accepts, such as a lone surrogate, comes through unchanged.
 * @param without Optional: a key of the outermost object to leave out.
 * @return NULL if the text is not compact JSON.
 */
const char *canonical_text(scope *s, const char *json, size_t len, const char *without);

#endif
