/* What a person should know about a pass: that a failing test was silenced, or the check was changed. */
#ifndef BW_MODEL_CAVEAT_H
#define BW_MODEL_CAVEAT_H

#include "model/fields.h"
#include "runners/runners.h"

enum caveat_type {
	CAVEAT_GUTTED, /* The check's script no longer runs its runner, or swallows its failure. This is no
	                  pass. */
	/* Serious: */
	CAVEAT_SKIPPED,
	CAVEAT_GONE,
	CAVEAT_ONLY_SETTINGS,
	/* Worth a look: */
	CAVEAT_EDITED,
	CAVEAT_REMOVED,
	CAVEAT_MORE_SKIPS,
	CAVEAT_FEWER,
	CAVEAT_SETTINGS
};

struct caveat {
	enum caveat_type type;
	const char *test, *file;
	int64_t count;
	const char *session; /* In which it arose. */
};
typedef VEC(struct caveat *) caveat_list;

/** A test that was there at the start and failed, and has not been seen to pass since. */
struct suspect {
	struct test_name test;
	struct maybe ran; /* How many tests the run had in which it failed, if that was the whole suite, */
	int64_t left_out; /* and how many it skipped or deselected. */
	bool silenced;
};

/** What a run is compared with. Each run hands it on to the next of its kind. */
struct baseline {
	const char *tree, *session; /* The files that this session began with, or that the person accepted. */
	VEC(struct suspect *) suspects;
	const char *failed_tree; /* Of the latest failure, unless that named only new tests. */
	struct maybe ran;        /* By the first whole run. */
	int64_t skipped;
};

extern const struct layout test_name_layout, caveat_layout, baseline_layout;
extern const char *const caveat_names[];

bool caveat_is_serious(const struct caveat *caveat);
/** Such as `the failing test "adds" in test/a.js is now skipped`. */
const char *caveat_text(scope *s, const struct caveat *caveat);

#endif
