/* JSON that a person wrote: what is wrong with it, in words that name the line and the cure. */
#ifndef BW_BASE_WRITTEN_H
#define BW_BASE_WRITTEN_H

#include "base/js.h"

/** Such as " (JSON has no comments)", or "". */
const char *written_hint(const char *text, size_t len, const json_error_t *why);
/** Why @p text is not JSON, from "line N" on. */
const char *written_fault(scope *s, const char *text, size_t len);

/** A key that an object may have. A list of them ends in { 0 }. */
struct written_key {
	const char *names;              /* Separated by spaces; "*" is any name. */
	const struct written_key *keys; /* Its value is an object with these; */
	const char *values;             /* or one of these words; or with neither, any text or number. */
};

/**
 * A copy of @p object, which was read from @p text, with each known key in its own letter case.
 * @param[out] warnings Gets a sentence, from "line N" on, for each unknown key and value.
 */
json_t *written_check(strs *warnings, scope *s, const char *text, json_t *object,
                      const struct written_key *keys);

#endif
