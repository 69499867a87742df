/*
 * What the core knows of the library that extends it. That library is slow to load, so the gate decides from
 * this description alone whether an event needs it.
 */
#ifndef BW_BASE_EXTENSION_H
#define BW_BASE_EXTENSION_H

#include "base/str.h"

/** Ticking a box must not undo the proof that it stands for. */
#define WORKFLOW_DOCUMENTS                                                                                   \
	"odd/tasks/*.md openspec/changes/*/tasks.md openspec/changes/*/apply-progress.md "                   \
	"openspec/changes/*/verify-report.md"

struct extension {
	const char *library;    /* Without the platform's prefix and suffix. */
	const char *entry;      /* The function that answers the gate's questions. */
	const char *documents;  /* Patterns that are left out of the tree id, separated by spaces. */
	const char *inert;      /* Patterns that are in the tree id, but never make a check stale. */
	const char *signs;      /* Paths whose presence means that it is in use, separated by spaces. */
	const char *policy_key; /* A policy with this key uses it too. */
	/** Whether it limits agents of this type, which may be NULL. */
	bool (*owns_agent)(const char *agent_type);
	/** The file that exists while messages wait for a session. NULL if the user has no home. */
	const char *(*inbox)(scope *s, const char *session);
};

extern const struct extension workflow_extension;

#endif
