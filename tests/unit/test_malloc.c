/* The allocator of the static programs, under other names so that it does not replace the test's own. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

void *own_malloc(size_t bytes);
void *own_calloc(size_t count, size_t each);
void *own_realloc(void *memory, size_t bytes);
void own_free(void *memory);

#define malloc own_malloc
#define calloc own_calloc
#define realloc own_realloc
#define free own_free
#include "../../packages/malloc.c" /* NOLINT(bugprone-suspicious-include) */

enum { SLOTS = 64, ROUNDS = 20000 };

static void assert_filled(const unsigned char *bytes, size_t len, unsigned char with)
{
	assert_true(!len || (bytes[0] == with && memcmp(bytes, bytes + 1, len - 1) == 0));
}

static void blocks_keep_their_bytes(void **state)
{
	unsigned char *held[SLOTS] = { 0 };
	size_t lens[SLOTS] = { 0 };
	unsigned seed = 1;

	(void)state;
	for (int round = 0; round < ROUNDS; round++) {
		unsigned char slot = rand_r(&seed) % SLOTS;
		size_t len = rand_r(&seed) % (2U << rand_r(&seed) % 18);

		assert_filled(held[slot], lens[slot], slot);
		if (rand_r(&seed) % 2) {
			held[slot] = realloc(held[slot], len);
			assert_filled(held[slot], len < lens[slot] ? len : lens[slot], slot);
		} else {
			free(held[slot]);
			held[slot] = calloc(len, 1);
			assert_filled(held[slot], len, 0);
		}
		assert_int_equal((uintptr_t)held[slot] % STEP, 0);
		memset(held[slot], slot, lens[slot] = len);
	}
}

static void too_much_is_refused(void **state)
{
	char *kept = malloc(1);
	volatile size_t half = SIZE_MAX / 2; /* A constant would have the compiler warn. */

	(void)state;
	*kept = 'x';
	assert_null(malloc(SIZE_MAX));
	assert_null(calloc(half, 4));
	assert_null(realloc(kept, PTRDIFF_MAX));
	assert_int_equal(errno, ENOMEM);
	assert_int_equal(*kept, 'x');
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(blocks_keep_their_bytes),
		                            cmocka_unit_test(too_much_is_refused) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
