/*
 * The caveats on a pass. These rules are exact rather than clever: they know which test failed, and look only
 * at what became of that test and of the check's definition. Pure.
 */
#ifndef BW_RULES_CAVEATS_H
#define BW_RULES_CAVEATS_H

#include "model/run.h"
#include "project/scripts.h"

/** The project at the baseline and at the end of a run. */
struct project_change {
	const char *root;
	const struct file_source *then, *now;
	strs changed;               /* Relative to the root. */
	strs changed_since_failure; /* Since baseline->failed_tree. */
	strs commands;              /* The lines, from the root, that define the check. */
};

/**
 * Give @p run its caveats, and bring run->baseline up to date.
 * @param tests   Optional. Its summary, with all the names.
 * @param earlier The caveats of the run before it, under the same baseline.
 */
void run_find_caveats(scope *s, struct check_run *run, const struct test_summary *tests,
                      const struct project_change *change, caveat_list earlier);

/* definition.c */

struct definition_change {
	strs files;         /* In which the check's scripts or settings differ. */
	const char *gutted; /* The file whose script has lost its runner, or NULL. */
};
struct definition_change definition_compare(scope *s, const struct check_run *run,
                                            const struct project_change *change);

#endif
