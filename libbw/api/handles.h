/* What the public functions share. */
#ifndef BW_API_HANDLES_H
#define BW_API_HANDLES_H

#include "gate/site.h"

#include <bw/bw.h>

struct bw_repo {
	scope *s;
	const struct repo *repo;
};

extern const struct actor person;

/** The repository with its policy as it is now. */
struct site *site_now(scope *s, const bw_repo *repo);
/** BW_ENOTFOUND unless the policy knows this kind of check. */
int known_check(scope *s, const struct site *site, const char *kind);
/** One entry of `approvals`. */
json_t *ask_report(scope *s, const json_t *ask);

#endif
