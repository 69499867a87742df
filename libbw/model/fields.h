/* A struct's field table, which drives both its reading from JSON and its writing. */
#ifndef BW_MODEL_FIELDS_H
#define BW_MODEL_FIELDS_H

#include "base/js.h"

#include <stddef.h>

/** The gate's own records. model/state.c gives each its name and its struct. */
enum record_type {
	RECORD_NONE, /* Another program's record; or, to model_write(), a checkpoint or a report. */
	RECORD_ACTION_BEGUN,
	RECORD_ACTION_BOUND,
	RECORD_ACTION_STARTED,
	RECORD_ACTION_ENDED,
	RECORD_ACTION_RECONCILED,
	RECORD_ACTION_PROBED,
	RECORD_ACTION_AGAIN,
	RECORD_ACTION_ADOPTED,
	RECORD_CLAIM_PUBLISHED,
	RECORD_CALL_BEGUN,
	RECORD_CALL_ENDED,
	RECORD_CALL_REFUSED,
	RECORD_CHECK_RUN,
	RECORD_RESULT_LOST,
	RECORD_ASK_MADE,
	RECORD_ASK_GRANTED,
	RECORD_ASK_USED,
	RECORD_SESSION_STARTED,
	RECORD_SESSION_WROTE,
	RECORD_SESSION_NOTED,
	RECORD_SESSION_ENDED,
	RECORD_TURN_ENDED,
	RECORD_SENT_BACK,
	RECORD_AGENT_STARTED,
	RECORD_AGENT_STOPPED,
	RECORD_POLICY_SEEN,
	RECORD_WORK_LOST,
	RECORD_WORK_RESTORED,
	RECORD_ACCEPTED,
	RECORD_LEDGER_ADOPTED,
	RECORD_LEDGER_REPAIRED,
	RECORD_TYPES
};

/** A number that may be missing, as an exit code may. */
struct maybe {
	bool known;
	int64_t value;
};

enum field_type {
	FIELD_TEXT,
	FIELD_NAME, /* Text for which "" stands in for nothing. */
	FIELD_TEXTS,
	FIELD_TEXTS_OR_NULL,
	FIELD_FLAG,
	FIELD_UNLESS, /* A bool that is stored as `false` when it is set. */
	FIELD_INT,
	FIELD_MAYBE,
	FIELD_JSON,
	FIELD_ENUM,  /* `of` is the names. One that is unknown reads as `level`. */
	FIELD_LEVEL, /* An enum, stored as a flag that says whether it has reached `level`. */
	FIELD_PART,  /* A struct within this one, whose keys stand beside its own. `of` is its layout. */
	FIELD_ONE,   /* A pointer to a struct, or NULL. */
	FIELD_LIST   /* A VEC of pointers to structs. */
};

struct field {
	const char *key;
	enum field_type type;
	size_t offset;
	uint64_t written; /* The records that have the key even when it is empty. */
	const void *of;
	int level;
};
#define IN(type) (UINT64_C(1) << RECORD_##type)
/** It follows from later records or from the envelope, so only a checkpoint holds it. */
#define DERIVED (UINT64_C(1) << 63)
#define ALWAYS (DERIVED - 1)

struct layout {
	size_t size;
	const struct field *fields;
};

/* clang-format off */
#define LAYOUT(tag, ...) { sizeof(struct tag), (const struct field[]){ __VA_ARGS__, { 0 } } }
#define FIELD_AS(type, tag, member, key, ...) { key, FIELD_##type, offsetof(struct tag, member), __VA_ARGS__ }
/** A field whose type the compiler picks. */
#define FIELD(tag, member, key, ...) { key, _Generic(((struct tag *)0)->member, const char *: FIELD_TEXT, \
	strs: FIELD_TEXTS, bool: FIELD_FLAG, int64_t: FIELD_INT, struct maybe: FIELD_MAYBE, json_t *: FIELD_JSON), \
	offsetof(struct tag, member), __VA_ARGS__ }
/* clang-format on */

/** A new struct, whose texts belong to @p json. A key that is missing or of another type reads as zero. */
void *model_read(scope *s, const struct layout *layout, const json_t *json);
json_t *model_write(scope *s, const struct layout *layout, const void *value, enum record_type type);

#endif
