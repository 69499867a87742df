/* What a line's exit code can prove about one of its commands. Pure. */
#ifndef BW_RULES_PROOF_H
#define BW_RULES_PROOF_H

#include "rules/line.h"

struct exclusion {
	const char *name;   /* The `excluded` of a record; NULL if the run counts. */
	const char *advice; /* Why it does not, and the form that would. */
};

/** Whether it may change a file. A write to a device such as /dev/null does not. */
bool step_writes(const struct step *step);

/**
 * Why an exit code of 0 would not count for this check.
 * @param dir    Where it runs, relative to the worktree's root; NULL if elsewhere or unknown.
 * @param writes For each step, whether it may write the worktree.
 */
struct exclusion proof_exclusion(scope *s, const struct policy *policy, const struct line *line, size_t index,
                                 const struct check *check, const char *dir, const bool *writes);
/** Whether a failure of the line can only be that of the step at @p index. */
bool proof_blames(const struct line *line, size_t index);
/** The step as a line of its own whose exit code it decides. */
const char *proof_plain_form(scope *s, const struct step *step);

#endif
