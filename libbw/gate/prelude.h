/* What the hooks leave for the prelude of an agent's shell. bw-hooks/watch/prelude.sh reads it. */
#ifndef BW_GATE_PRELUDE_H
#define BW_GATE_PRELUDE_H

#include "gate/gate.h"
#include "rules/line.h"

/** Whether the acting session's shell has the prelude, by the ledgers as last read. */
bool prelude_in_force(const struct gate *g);
/** The name that a function must have to see @p step run; NULL if no function can. */
const char *prelude_name_for(scope *s, const struct step *step);

/** Whether a link that stands first on PATH leads the program of @p step to the watcher. */
bool prelude_links(scope *s, const struct step *step);

/** Have the shell that runs this call start @p names through the watcher. */
void prelude_wrap(struct gate *g, const char *call, strs names);
/** That call is over. With NULL, all of the acting agent's are. */
void prelude_unwrap(struct gate *g, const char *call);
/** At the start of a session: make the links, and remove what old sessions left. */
void prelude_prepare(struct gate *g);

#endif
