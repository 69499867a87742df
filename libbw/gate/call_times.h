/*
 * When a session's calls that may write began and ended, so that an edit can be told from someone else's.
 * A plain hook cannot afford the ledger, so each event is one line appended to a disposable file.
 */
#ifndef BW_GATE_CALL_TIMES_H
#define BW_GATE_CALL_TIMES_H

#include "gate/tool_call.h"

enum { CALL_TIMES_LARGEST = 128 << 10 };

const char *call_times_path(scope *s, const struct repo *repo, const struct actor *who);
/** Before and after a tool. */
void call_times_note(struct gate *g, const struct tool_call *c);
/** After any other event: a turn or a session that is over has no call still waiting. */
void call_times_close(struct gate *g);

#endif
