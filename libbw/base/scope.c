#include "base/scope.h"

#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One malloc for each item, so that the sanitizers see every overrun. */
struct scope_item {
	struct scope_item *older, *newer;
	uint64_t serial;
	size_t size;
	void (*drop)(void *);
	max_align_t memory[];
};

enum { OVERHEAD = sizeof(struct scope_item) + 16 };

static struct scope_item *item_of(void *memory)
{
	return (struct scope_item *)((char *)memory - offsetof(struct scope_item, memory));
}

static void count(scope *s, struct scope_item *item, size_t size)
{
	s->held += size - item->size;
	item->size = size;
}

scope *scope_new(void)
{
	return calloc(1, sizeof(scope));
}

void scope_free(scope *s)
{
	if (s)
		scope_rewind(s, 0);
	free(s);
}

int scope_leave(scope *s, int code, bw_error **err)
{
	if (code < 0 && err)
		*err = error_new(code, s ? s->message : "");
	scope_free(s);
	return code < 0 ? code : 0;
}

int scope_keep(scope *s, int code, bw_error **err)
{
	return code < 0 ? scope_leave(s, code, err) : 0;
}

int scope_give(scope *s, int code, char **out, const char *const *text, bw_error **err)
{
	*out = code < 0 ? NULL : strdup(*text);
	return scope_leave(s, code < 0 || *out ? code : BW_ENOMEM, err);
}

void scope_out_of_memory(scope *s)
{
	longjmp(s->owner ? s->owner->escape : s->escape, 1);
}

void *scope_hold(scope *s, size_t size, void (*drop)(void *))
{
	struct scope_item *item = size < SIZE_MAX / 2 ? calloc(1, sizeof(*item) + size) : NULL;

	if (!item)
		scope_out_of_memory(s);
	item->older = s->newest;
	item->serial = ++s->serial;
	item->drop = drop;
	count(s, item, size + OVERHEAD);
	if (s->newest)
		s->newest->newer = item;
	s->newest = item;
	return item->memory;
}

void *scope_alloc(scope *s, size_t size)
{
	return scope_hold(s, size, NULL);
}

void *scope_copy(scope *s, const void *value, size_t size)
{
	return memcpy(scope_alloc(s, size), value, size);
}

static void drop_within(void *within)
{
	scope_rewind(within, 0);
}

scope *scope_within(scope *s)
{
	scope *within = scope_hold(s, sizeof(scope), drop_within);

	within->owner = s;
	return within;
}

void *scope_resize(scope *s, void *memory, size_t size)
{
	if (!memory)
		memory = scope_alloc(s, 0);
	struct scope_item *item = size < SIZE_MAX / 2 ? realloc(item_of(memory), sizeof(*item) + size) : NULL;

	if (!item)
		scope_out_of_memory(s);
	count(s, item, size + OVERHEAD);
	if (item->older)
		item->older->newer = item;
	*(item->newer ? &item->newer->older : &s->newest) = item;
	return item->memory;
}

void scope_release(scope *s, void *memory)
{
	if (!memory)
		return;
	struct scope_item *item = item_of(memory);

	if (item->older)
		item->older->newer = item->newer;
	*(item == s->newest ? &s->newest : &item->newer->older) = item->older;
	count(s, item, 0);
	if (item->drop)
		item->drop(memory);
	free(item);
}

uint64_t scope_mark(const scope *s)
{
	return s->serial;
}

void scope_rewind(scope *s, uint64_t mark)
{
	while (s->newest && s->newest->serial > mark)
		scope_release(s, s->newest->memory);
}

void scope_note(scope *s, const char *format, ...)
{
	char message[sizeof(s->message)];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	memcpy(s->message, message, strlen(message) + 1);
}

int fail_errno(scope *s, const char *verb, const char *path)
{
	if (errno == ENOMEM)
		scope_out_of_memory(s);
	return fail(s, BW_EIO, "cannot %s %s: %s", verb, path, strerror(errno));
}

int scope_read_sized(scope *s, void *out, size_t size, const void *given)
{
	size_t theirs = given ? *(const size_t *)given : 0;

	memset(out, 0, size);
	if (!given)
		return 0;
	if (theirs < sizeof(size_t))
		return fail(s, BW_EINVAL, "set the struct's size field to its sizeof");
	for (size_t i = size; i < theirs; i++)
		if (((const char *)given)[i])
			return fail(s, BW_EINVAL, "a field is set that libbw %s does not know; upgrade it",
			            BW_VERSION);
	memcpy(out, given, theirs < size ? theirs : size);
	return 0;
}

void *vec_grow(scope *s, void *at, size_t len, size_t *cap, size_t item)
{
	if (len + 2 > *cap) {
		size_t larger = len + len / 2 + 4;

		at = scope_resize(s, at, larger * item);
		*cap = larger;
	}
	memset((char *)at + (len + 1) * item, 0, item);
	return at;
}

size_t vec_remove(void *at, size_t len, const void *item)
{
	const void **items = (const void **)at;

	for (size_t i = 0; i < len; i++)
		if (items[i] == item) {
			memmove((void *)(items + i), (void *)(items + i + 1), (len - i) * sizeof(*items));
			return len - 1;
		}
	return len;
}
