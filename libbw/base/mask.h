#ifndef BW_BASE_MASK_H
#define BW_BASE_MASK_H

#include "base/str.h"

/**
 * @p text with tokens, passwords, credentials in URLs and authorization headers replaced by "***".
 * Masking twice changes nothing more. NULL stays NULL.
 */
const char *mask_text(scope *s, const char *text);
/** The same for a line that a program printed, in which `KeyError: x` and `PASS: x` hold no secret. */
const char *mask_output(scope *s, const char *line);
/** How much of @p text to give it at once: a line, with the rest of a private key that starts there. */
size_t mask_line_length(const char *text);
/** Whether masking took something out of @p text, which may be NULL. */
bool is_masked(const char *text);
/** The words of one command, each masked in the light of the word before it. */
strs mask_words(scope *s, const char *const *words);
/** @p url without its user and password. */
const char *mask_url(scope *s, const char *url);

#endif
