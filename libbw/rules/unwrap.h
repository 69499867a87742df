/* Programs that run other programs. */
#ifndef BW_RULES_UNWRAP_H
#define BW_RULES_UNWRAP_H

#include "rules/line.h"

struct unwrapped {
	bool again;             /* The step now holds the inner command. */
	const char *script;     /* Shell text that it runs. */
	bool clear;             /* That text is all there is to know, so the step is not opaque. */
	bool writes_too;        /* Its own work counts beside that text's. */
	VEC(sh_words) commands; /* What `find` runs. */
	bool commands_roam;     /* They run in directories that we cannot name. */
};

/** Take one wrapper off the step, or say what it runs. */
struct unwrapped unwrap(scope *s, struct step *step);
/** Take git's own options off, and follow one alias. */
struct unwrapped unwrap_git(scope *s, struct step *step, alias_fn *alias, void *arg);

#endif
