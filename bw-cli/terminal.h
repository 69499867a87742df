/* What only a person at a terminal sees: a line of progress, and questions. Both use stderr. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "output.h"

/* Redraw the line of progress. Does nothing unless stderr is a terminal. */
PRINTF(1) void progress(const char *format, ...);
void progress_done(void);

/* Make a call that prints nothing. If it takes over a second, the line of progress says for how long. */
#define WITH_PROGRESS(call)                                                                                  \
	({                                                                                                   \
		progress_clock_start();                                                                      \
		int result_ = (call);                                                                        \
		progress_clock_stop();                                                                       \
		result_;                                                                                     \
	})
void progress_clock_start(void);
void progress_clock_stop(void);

/* Ask for one line, and return it without the space around it; NULL at the end of input. */
const char *prompt(const char *question);

/* Whether @answer is @word or the start of it, in any letter case. */
bool answer_is(const char *answer, const char *word);

#endif
