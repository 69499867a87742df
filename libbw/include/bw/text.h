/** Text handling that every front-end needs. bw.h states the rules for errors, ownership and threads. */
#ifndef BW_TEXT_H
#define BW_TEXT_H

#include <bw/error.h>

BW_BEGIN_DECLS

/**
 * Copy @p text so that it is safe on a terminal. Control characters, direction overrides and
 * bytes that are not UTF-8 become visible escapes.
 * @param keep_lines Non-zero keeps newlines and tabs.
 * @return Release with bw_free(). NULL when out of memory.
 * @since 0.1
 */
BW_API char *bw_text_printable(const char *text, size_t len, int keep_lines);

/**
 * Make JSON that JavaScript wrote acceptable to a strict parser, in place and at the same
 * length: a lone surrogate escape becomes U+FFFD, and a byte that is not UTF-8 becomes `?`.
 * @since 0.1
 */
BW_API void bw_text_mend_json(char *json, size_t len);

/**
 * The entry of @p names (ended by NULL) that @p word most likely meant, or NULL if none is near.
 * @since 0.1
 */
BW_API const char *bw_text_nearest(const char *word, const char *const *names);

/**
 * Join @p words (ended by NULL) into a line that a shell reads back as the same words.
 * @return Release with bw_free(). NULL when out of memory.
 * @since 0.1
 */
BW_API char *bw_text_quote(const char *const *words);

/**
 * The first path that @p patch, in the format of `apply_patch`, adds, updates, deletes or moves to.
 * It points into @p patch and has *@p len bytes; pass its end to get the next. NULL if there is none.
 * @since 0.1
 */
BW_API const char *bw_text_patch_path(size_t *len, const char *patch);

/**
 * Read an ISO 8601 date, or date and time, as milliseconds since 1970. A date alone is midnight
 * UTC; a time without an offset is local. Anything ambiguous is refused.
 * @return 0 or BW_EINVAL.
 * @since 0.1
 */
BW_API int bw_text_parse_time(long long *ms, const char *text);

BW_END_DECLS
#endif
