/* A file's lines in constant memory, in either direction. */
#ifndef BW_LEDGER_LINES_H
#define BW_LEDGER_LINES_H

#include "base/file.h"

struct text_line {
	const char *text; /* Without its newline, and not NUL-terminated. Valid during the call only. */
	size_t len;
	int64_t at, end; /* Where it and the next line start. */
	bool torn;       /* It has no newline. */
};

/** Negative fails, positive stops early. What it takes from the scope is released when it returns. */
typedef int line_fn(scope *s, const struct text_line *line, void *arg);

/** Every line in a range of bytes. A line past 16 MiB comes in torn pieces. Gives what stopped it, or 0. */
int lines_forward(scope *s, const file *f, int64_t from, int64_t to, line_fn *each, void *arg);
/** The lines before byte @p to, newest first. With @p needles, only those that hold one of them. */
int lines_backward(scope *s, const file *f, int64_t to, const strs *needles, line_fn *each, void *arg);
/** The same for whole lines in memory, which would start at byte @p at. */
int lines_backward_in(scope *s, const char *text, size_t len, int64_t at, const strs *needles, line_fn *each,
                      void *arg);
/** Whether @p text holds one of @p needles, or those are NULL. */
bool text_holds_any(const char *text, size_t len, const strs *needles);

#endif
