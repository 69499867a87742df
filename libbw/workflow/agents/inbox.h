/*
 * Where messages wait for a session.
 * The workflow library fills it; a plain hook only sees whether it exists.
 */
#ifndef BW_WORKFLOW_INBOX_H
#define BW_WORKFLOW_INBOX_H

#include "base/hash.h"
#include "base/path.h"

/** NULL if the user has no home. */
static inline const char *inbox_path(scope *s, const char *session)
{
	return path_in_state(s, str_fmt(s, "bw/sessions/%s.inbox", hash_name(s, LIST(session))));
}

#endif
