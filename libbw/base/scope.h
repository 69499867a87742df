/*
 * A scope is one public call, or one handle: it owns memory and other resources, and holds the
 * call's error and deadline.
 *
 * Running out of memory unwinds straight to SCOPE_ENTER, which releases everything. No caller can
 * then act on half an answer, and no allocation needs a check. Every other failure is a return code.
 */
#ifndef BW_BASE_SCOPE_H
#define BW_BASE_SCOPE_H

#include <bw/error.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define EACH_ROW(row, table) for (__typeof__(&(table)[0]) row = (table); row < (table) + COUNT(table); row++)

/** Return at once if @p call fails. */
#define TRY(call)                                                                                            \
	do {                                                                                                 \
		int failure_ = (call);                                                                       \
		if (failure_ < 0)                                                                            \
			return failure_;                                                                     \
	} while (0)

typedef struct scope {
	struct scope_item *newest;
	uint64_t serial;
	size_t held;      /* Bytes, with what malloc adds to each allocation. */
	int64_t deadline; /* On clock_ticks(); 0 for none. */
	int64_t patience; /* How long it may wait for locks and remotes in all; 0 for no bound. */
	int64_t waited;
	bool waited_in_vain; /* A remote had its fair time, and gave no answer. */
	jmp_buf escape;
	struct scope *owner; /* See scope_within(). */
	char message[2048];  /* The latest failure. */
} scope;

/** Open scope @p s for a public function whose error output is @p err. */
#define SCOPE_ENTER(s, err)                                                                                  \
	scope *volatile const s = scope_new();                                                               \
	if (!s)                                                                                              \
		return scope_leave(NULL, BW_ENOMEM, err);                                                    \
	if (setjmp(s->escape))                                                                               \
	return scope_leave(s, BW_ENOMEM, err)

scope *scope_new(void);
void scope_free(scope *s);
/** Memory that ends with @p s, but that a later scope_rewind() of @p s leaves alone. */
scope *scope_within(scope *s);
/** Free @p s and return @p code, after filling *err if it is a failure. */
int scope_leave(scope *s, int code, bw_error **err);
/** Like scope_leave(), but on success @p s lives on inside a handle. */
int scope_keep(scope *s, int code, bw_error **err);
/** Like scope_leave(), and on success *out is a copy of @p text for bw_free(). */
int scope_give(scope *s, int code, char **out, const char *const *text, bw_error **err);
_Noreturn void scope_out_of_memory(scope *s);

/** Zeroed memory. */
void *scope_alloc(scope *s, size_t size);
/** Resize memory from this scope, or NULL. The new part is not zeroed. */
void *scope_resize(scope *s, void *memory, size_t size);
/** Zeroed memory that is handed to @p drop when the scope ends. Get it before the resource it will hold. */
void *scope_hold(scope *s, size_t size, void (*drop)(void *));
/** Release one allocation early. */
void scope_release(scope *s, void *memory);

/** A long loop stays small by rewinding: everything acquired since the mark is released. */
uint64_t scope_mark(const scope *s);
void scope_rewind(scope *s, uint64_t mark);

#define NEW(s, type) ((type *)scope_alloc(s, sizeof(type)))
/** A copy of a struct, in the scope. */
#define COPY(s, ...) ((__typeof__(__VA_ARGS__) *)scope_copy(s, &(__VA_ARGS__), sizeof(__VA_ARGS__)))
void *scope_copy(scope *s, const void *value, size_t size);

void scope_note(scope *s, const char *format, ...) PRINTF(2);
/** Note a failure and give its code. The arguments may include s->message. */
#define fail(s, code, ...) (scope_note(s, __VA_ARGS__), (code))
/** BW_EIO, as "cannot VERB PATH: errno". */
int fail_errno(scope *s, const char *verb, const char *path);

/** Copy a caller's size-first struct. Missing fields read as zero; unknown non-zero ones are refused. */
int scope_read_sized(scope *s, void *out, size_t size, const void *given);

/* A growing array. One zeroed element always follows the last, so a list of pointers ends in NULL. */
#define VEC(type)                                                                                            \
	struct {                                                                                             \
		type *at;                                                                                    \
		size_t len, cap;                                                                             \
	}
void *vec_grow(scope *s, void *at, size_t len, size_t *cap, size_t item);
#define PUSH(s, vec, ...)                                                                                    \
	do {                                                                                                 \
		__typeof__(*(vec).at) pushed_ = __VA_ARGS__;                                                 \
		(vec).at = vec_grow(s, (void *)(vec).at, (vec).len, &(vec).cap, sizeof(pushed_));            \
		(vec).at[(vec).len++] = pushed_;                                                             \
	} while (0)
#define EACH(item, vec)                                                                                      \
	for (__typeof__(*(vec).at) *item = (vec).at; item && item < (vec).at + (vec).len; item++)
#define LAST(vec) ((vec).at[(vec).len - 1])

/* These three are for a VEC of pointers. */
#define EACH_OF(item, vec)                                                                                   \
	for (__typeof__(*(vec).at) *item##_at = (vec).at, item; item##_at && ((item) = *item##_at);          \
	     item##_at++)
/** The last @p item for which @p condition holds, or NULL. */
#define FIND(item, vec, condition)                                                                           \
	__extension__({                                                                                      \
		__typeof__(*(vec).at) item##_found = NULL;                                                   \
		EACH_OF(item, vec)                                                                           \
			item##_found = (condition) ? (item) : item##_found;                                  \
		item##_found;                                                                                \
	})
#define REMOVE(vec, item) ((vec).len = vec_remove((void *)(vec).at, (vec).len, item))
size_t vec_remove(void *at, size_t len, const void *item);

#endif
