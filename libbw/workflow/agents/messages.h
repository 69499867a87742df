/* Which of this user's sessions are live, and the texts that wait for them. */
#ifndef BW_WORKFLOW_MESSAGES_H
#define BW_WORKFLOW_MESSAGES_H

#include "workflow/core/work.h"

/** @param session `{ session, host, root, pid }`. */
int presence_begin(scope *s, const json_t *session);
int presence_end(scope *s, const char *session);
/** The live session whose host is an ancestor of this process, or NULL. */
const char *session_of_caller(scope *s);

/** Leave a word from bw itself. */
int inbox_note(scope *s, const char *session, const char *text);
/** Take as many waiting texts as one answer can carry, each marked with where it came from. */
int inbox_take(strs *into, scope *s, const char *session);

#endif
