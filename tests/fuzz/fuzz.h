/* What the libFuzzer targets share. A broken promise aborts, so that the fuzzer keeps the input. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/scope.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(promise)                                                                                     \
	do {                                                                                                 \
		if (!(promise)) {                                                                            \
			fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #promise);              \
			abort();                                                                             \
		}                                                                                            \
	} while (0)

/** Each target defines this. @p bytes does not end in a NUL. */
void fuzz_one(scope *s, const char *bytes, size_t len);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
