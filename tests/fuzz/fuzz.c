#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	scope *volatile s = scope_new();

	if (!s || setjmp(s->escape))
		abort();
	fuzz_one(s, (const char *)data, size);
	scope_free(s);
	return 0;
}
