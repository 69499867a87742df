/* The commands that may destroy uncommitted work. Pure. */
#ifndef BW_RULES_DISCARDS_H
#define BW_RULES_DISCARDS_H

#include "git/at_risk.h"
#include "rules/line.h"

struct discard {
	const struct step *step;
	unsigned takes;       /* TAKES_ flags. */
	sh_words paths;       /* None stands for the whole worktree. */
	bool plain_paths;     /* They are the shell's paths, not git's pathspecs. */
	bool unsure;          /* It takes some of that, but the line does not say which. */
	const char *revision; /* Whose files replace untracked ones that are in their way. */
	strs branches;        /* With TAKES_BRANCHES; none stands for any. */
};
typedef VEC(struct discard) discards;

discards discards_of_line(scope *s, const struct line *line);

/** Whether an ignored file of this name is likely to be the only copy of something. */
bool name_looks_precious(scope *s, const char *name);
/** Whether a folder of this name is likely to hold only what a tool can make again. */
bool name_looks_generated(const char *name);

#endif
