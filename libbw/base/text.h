/* Bytes as text: UTF-8, escapes for a terminal, quoting for a shell, and near spellings. */
#ifndef BW_BASE_TEXT_H
#define BW_BASE_TEXT_H

#include "base/str.h"

/** The length of the UTF-8 character at @p text, with its value in *code; 0 if there is none. */
size_t utf8_decode(uint32_t *code, const char *text, size_t len);
void utf8_append(scope *s, buf *b, uint32_t code);
/** The value of the four hex digits at @p text, or -1. */
int text_hex4(const char *text);

/** Valid UTF-8: any other byte, and NUL, is written out as \xNN. */
const char *text_valid(scope *s, const char *text, size_t len);
const char *text_printable(scope *s, const char *text, size_t len, bool keep_lines);
/** One short, printable line for the middle of a message. */
const char *text_brief(scope *s, const char *text, size_t limit);
/** The first few of @p items, for the middle of a message. */
const char *text_some(scope *s, const strs *items);
void text_mend_json(char *json, size_t len);

const char *text_quote(scope *s, const char *word);
const char *text_quote_all(scope *s, const char *const *words);

const char *text_nearest(const char *word, const char *const *names);
/** `; did you mean "x"?` if a name is near, otherwise a list of the names. */
const char *text_suggest(scope *s, const char *word, const strs *names);

#endif
