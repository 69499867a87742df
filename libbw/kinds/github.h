/* What the kinds that go through `gh` share. The agent's words only follow `--` or an option's `=`. */
#ifndef BW_KINDS_GITHUB_H
#define BW_KINDS_GITHUB_H

#include "kinds/parts.h"

/* The rest of a command_spec. */
#define GH(value_options) "-R --repo " value_options, NULL, "-h"
#define GH_TEXT "-t --title -b --body -F --body-file "

/** The repository that a command names, if it does. */
struct gh_place {
	const char *repo, *host;
};
extern const struct layout gh_place_layout;

struct gh_place gh_read_place(struct command_match *m);
/** The identity of the repository that gh would act on. @p url is optional, and goes before @p place. */
int gh_repository(const char **out, const struct resolve_ctx *r, struct gh_place place, const char *url);

struct gh_reply {
	json_t *json; /* NULL if there is no answer, and then `failure` says why. */
	bool not_found;
	struct probe_result failure;
};
struct gh_reply gh_ask(scope *s, const struct action *action, struct gh_place place, const char *const *args,
                       const char *operand);
/** Whether @p time is after the action began. GitHub gives whole seconds. */
bool gh_since_begun(const struct action *action, const char *time);
const char *gh_trouble(scope *s, const char *dir);

#endif
