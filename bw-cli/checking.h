/* Running one check and recording how it ended, for `bw check` and `bw run`. */
#ifndef CLI_CHECKING_H
#define CLI_CHECKING_H

#include "foreground.h"

#include <bw/bw.h>

struct checking {
	struct foreground child; /* The caller sets where its input and output go. */
	int exit_code;           /* Negative if the run proves nothing. */
	const char *hint;        /* To follow the words for a failure; often empty. */
	bw_evidence_status status;
};

/* Returns 0, or a library error if the result could not be recorded. */
int checking_run(struct checking *checking, bw_run *run, bw_error **err);

/* How it ended, such as "passed in 1.2s". */
const char *checking_summary(const struct checking *checking);

/* If a signal stopped the check, die of it too, so that a script that runs bw stops as well. */
void checking_pass_on_interrupt(const struct checking *checking);

#endif
