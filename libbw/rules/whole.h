/* Whether a command runs the whole of a check, in whatever words, or only a part. */
#ifndef BW_RULES_WHOLE_H
#define BW_RULES_WHOLE_H

#include "model/run.h"
#include "rules/line.h"

/** What the comparison needs to know of the project. */
struct project_view {
	const char *root;
	const struct file_source *files;
	/** Optional. Whether these files and folders, relative to the absolute @p dir, hold every test below
	 * it. */
	bool (*hold_all_tests)(scope *s, const char *dir, strs paths);
};

/**
 * How much of the policy's own command @p step covers.
 * @param dir Absolute: where the step's line starts.
 */
struct coverage coverage_of(scope *s, const struct project_view *project, const struct policy_check *own,
                            const struct step *step, const char *dir);
/** That of the policy's own command itself. */
struct coverage coverage_of_all(scope *s, const struct policy_check *own);

#endif
