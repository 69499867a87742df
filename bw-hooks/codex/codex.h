#ifndef BW_CODEX_H
#define BW_CODEX_H

#include "hook/hook.h"

/* What Codex's settings give its shell. Its hooks are not given that, so they must read the files. */
struct codex_startup {
	bool is_set;         /* Whether they name BASH_ENV at all. */
	const char *file;    /* Its value, if it is a plain string. */
	const char *chained; /* That of BW_BASH_ENV. */
};

struct codex_startup codex_startup(struct hook *hook);

#endif
