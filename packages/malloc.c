/*
 * The allocator of the static Linux programs. musl's own maps and unmaps pages for a few blocks at a time,
 * which a hook that lives for a millisecond cannot afford. This one keeps a small block that is freed for the
 * next of its size.
 */
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { STEP = 16, LARGEST_KEPT = 1 << 16, REGION = 1 << 20 };
/* Sizes rise by STEP up to 8 steps, and from there by a quarter of the last power of two. */
enum { EVEN_SIZES = 8, SIZES = EVEN_SIZES + 4 * 9 };

/* It comes before the caller's bytes, and keeps them aligned. */
struct block {
	_Alignas(STEP) size_t size; /* With this header. */
	struct block *next_free;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block *freed[SIZES];
static char *region;
static size_t region_left;

/* The index in freed[] for blocks of @p size, which is rounded up to theirs. */
static size_t round_up(size_t *size)
{
	size_t step = STEP, index = 0;

	for (; *size > EVEN_SIZES * step; step *= 2)
		index += 4;
	*size = (*size + step - 1) & ~(step - 1);
	return index + *size / step - 1;
}

static void *new_pages(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return pages == MAP_FAILED ? NULL : pages;
}

static struct block *small_block(size_t *size)
{
	struct block **list = &freed[round_up(size)];

	pthread_mutex_lock(&lock);
	struct block *block = *list;

	if (!block && region_left < *size)
		region_left = (region = new_pages(REGION)) ? REGION : 0;
	if (block) {
		*list = block->next_free;
	} else if (region) {
		block = (struct block *)region;
		region += *size;
		region_left -= *size;
	}
	pthread_mutex_unlock(&lock);
	return block;
}

/* What a block for @p count times @p each bytes needs, or 0 if none can be so large. */
static size_t with_header(size_t count, size_t each)
{
	size_t size;

	return __builtin_mul_overflow(count, each, &size) || size > PTRDIFF_MAX ? 0
	                                                                        : size + sizeof(struct block);
}

static void *hand_out(struct block *block, size_t size)
{
	if (!block) {
		errno = ENOMEM;
		return NULL;
	}
	block->size = size;
	return block + 1;
}

static void *allocate(size_t size)
{
	struct block *block = !size ? NULL : size > LARGEST_KEPT ? new_pages(size) : small_block(&size);

	return hand_out(block, size);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved. */
void *malloc(size_t bytes)
{
	return allocate(with_header(1, bytes));
}

void *calloc(size_t count, size_t each)
{
	size_t size = with_header(count, each);
	void *memory = allocate(size);

	/* New pages are zero already. */
	return memory && size <= LARGEST_KEPT ? memset(memory, 0, count * each) : memory;
}

void free(void *memory)
{
	if (!memory)
		return;
	struct block *block = (struct block *)memory - 1;

	if (block->size > LARGEST_KEPT) {
		munmap(block, block->size);
		return;
	}
	struct block **list = &freed[round_up(&block->size)];

	pthread_mutex_lock(&lock);
	block->next_free = *list;
	*list = block;
	pthread_mutex_unlock(&lock);
}

void *realloc(void *memory, size_t bytes)
{
	if (!memory)
		return malloc(bytes);
	struct block *block = (struct block *)memory - 1;
	size_t size = with_header(1, bytes), held = block->size - sizeof(*block);

	if (block->size > LARGEST_KEPT && size > LARGEST_KEPT) {
		void *moved = mremap(block, block->size, size, MREMAP_MAYMOVE);

		return hand_out(moved == MAP_FAILED ? NULL : moved, size);
	}
	if (bytes <= held && block->size <= LARGEST_KEPT)
		return memory;
	void *copy = allocate(size);

	if (copy) {
		memcpy(copy, memory, bytes < held ? bytes : held);
		free(memory);
	}
	return copy;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
