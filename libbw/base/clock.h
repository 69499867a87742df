#ifndef BW_BASE_CLOCK_H
#define BW_BASE_CLOCK_H

#include "base/scope.h"

enum { SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

/** Milliseconds since 1970. */
int64_t clock_now(void);
/** Milliseconds on a clock that is never set back. */
int64_t clock_ticks(void);
/** The tick @p ms from now, or the scope's deadline if that comes first. */
int64_t clock_deadline(const scope *s, int64_t ms);
void clock_sleep(int ms);

/** Such as 2026-01-02T03:04:05.678Z. */
const char *clock_format(scope *s, int64_t ms);
/** See bw_text_parse_time(). NULL is not a time. */
bool clock_parse(int64_t *ms, const char *text);
/** The part of @p timeout_ms that the scope has the patience for. A short moment is always left. */
int64_t clock_patience(const scope *s, int64_t timeout_ms);

#endif
