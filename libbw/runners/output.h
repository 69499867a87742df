/* A command's output as the lines that each program wrote. */
#ifndef BW_RUNNERS_OUTPUT_H
#define BW_RUNNERS_OUTPUT_H

#include "base/str.h"

struct output_line {
	const char *text; /* Without colours, indentation or blanks at the end. */
	size_t indent;
};

/** The lines of one package, where a tool such as turbo runs several and marks each line. */
struct stream {
	const char *prefix;
	VEC(struct output_line) lines;
};
typedef VEC(struct stream) streams;

/** The first stream holds the lines that have no prefix. */
streams output_streams(scope *s, const char *output, size_t len);

#endif
