/* Strings, lists of them and a growing buffer. Everything returned belongs to the scope. */
#ifndef BW_BASE_STR_H
#define BW_BASE_STR_H

#include "base/scope.h"

#include <stdarg.h>
#include <string.h>

typedef VEC(const char *) strs;
/** A literal list that ends in NULL. */
#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/** Bytes, followed by a NUL once anything has been added. */
typedef VEC(char) buf;

void buf_reserve(scope *s, buf *b, size_t more);
void buf_add(scope *s, buf *b, const void *bytes, size_t len);
void buf_char(scope *s, buf *b, char c);
void buf_str(scope *s, buf *b, const char *text);
void buf_fmt(scope *s, buf *b, const char *format, ...) PRINTF(3);
void buf_vfmt(scope *s, buf *b, const char *format, va_list args) __attribute__((nonnull(3)));
/** The text so far; "" if there is none. */
const char *buf_text(const buf *b);

char *str_copy(scope *s, const char *text);
char *str_part(scope *s, const char *text, size_t len);
char *str_fmt(scope *s, const char *format, ...) PRINTF(2);
char *str_lower(scope *s, const char *text);
char *str_trim(scope *s, const char *text);
/** At most about @p limit bytes, cut between characters, with "..." if anything was cut. */
const char *str_clip(scope *s, const char *text, size_t limit);

/* These take NULL: it equals only NULL, and neither starts nor ends with anything. */
bool str_eq(const char *a, const char *b);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
/** What follows @p prefix, or NULL. */
const char *str_after(const char *text, const char *prefix);
/** Whether @p word is one of the space-separated @p words. The tables are written this way. */
bool str_among(const char *word, const char *words);
bool str_among_n(const char *word, size_t len, const char *words);
bool str_is_number(const char *text);
/** @p text, or @p fallback if it is NULL. */
const char *str_or(const char *text, const char *fallback);

/** The non-empty pieces between any of @p separators. */
strs strs_split(scope *s, const char *text, const char *separators);
/** The NUL-terminated fields of @p b, in place. */
strs strs_fields(scope *s, const buf *b);
const char *strs_join(scope *s, const strs *list, const char *between);
bool strs_has(const strs *list, const char *text);
void strs_add_once(scope *s, strs *list, const char *text);
void strs_add_all(scope *s, strs *list, const char *const *texts);
void strs_sort(strs *list);

#endif
