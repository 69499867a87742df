/* What a line's exit code can prove about one of its commands. Pure. */
#ifndef BW_RULES_PROOF_H
#define BW_RULES_PROOF_H

#include "model/run.h"
#include "rules/line.h"

/** Whether it may change a file. A write to a device such as /dev/null does not. */
bool step_writes(const struct step *step);

/**
 * Why an exit code of 0 would not count for this check.
 * @param dir    Where it runs, relative to the worktree's root; NULL if elsewhere or unknown.
 * @param writes For each step, whether it may write the worktree.
 */
enum exclusion proof_exclusion(const struct line *line, size_t index, const struct check *check,
                               const char *dir, const bool *writes);
/** That reason in words, and the form that would count. */
const char *proof_advice(scope *s, const struct policy *policy, const struct step *step,
                         const struct check *check, enum exclusion excluded, const char *dir);
/** Whether a failure of the line can only be that of the step at @p index. */
bool proof_blames(const struct line *line, size_t index);
/** The step as a line of its own whose exit code it decides. */
const char *proof_plain_form(scope *s, const struct step *step);

#endif
