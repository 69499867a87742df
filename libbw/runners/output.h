/* A command's output as the lines that each program wrote. */
#ifndef BW_RUNNERS_OUTPUT_H
#define BW_RUNNERS_OUTPUT_H

#include "base/str.h"

/** The lines of one package, where a tool such as turbo runs several and marks each line. */
struct stream {
	buf lines; /* Each ends in a NUL, and has no colours, prefix or blanks at its end. */
};
typedef VEC(struct stream) streams;

/** The first stream holds the lines that have no prefix. */
streams output_streams(scope *s, const char *output, size_t len);

#endif
