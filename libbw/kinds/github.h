/* What the kinds that go through `gh` or `glab` share. The agent's words only follow `--` or an option's `=`.
 */
#ifndef BW_KINDS_GITHUB_H
#define BW_KINDS_GITHUB_H

#include "kinds/parts.h"

/* The rest of a command_spec. */
#define GH(value_options) "-R --repo " value_options, NULL, "-h"
#define GH_TEXT "-t --title -b --body -F --body-file "
#define GH_API                                                                                               \
	"-X --method -f --raw-field -F --field --input -H --header -q --jq -t --template -p --preview "      \
	"--hostname --cache",                                                                                \
	        NULL, "-h"

/** The repository that a command names, if it does. */
struct gh_place {
	const char *repo, *host;
	bool gitlab;
};
extern const struct layout gh_place_layout;

struct gh_place gh_read_place(struct command_match *m);
struct gh_place gh_tool_place(struct tool_match *m);
/** A project's path, from the form in which GitLab's API takes it. */
const char *gitlab_project(scope *s, const char *id);
/** False for a project that is known only by its number, which glab does not take. */
bool gh_can_ask(struct gh_place place);
/** The identity of the repository that gh would act on. @p url is optional, and goes before @p place. */
int gh_repository(const char **out, const struct resolve_ctx *r, struct gh_place place, const char *url);

/** What a local branch tracks. Any of these may be NULL. */
struct gh_upstream {
	const char *remote, *repository, *ref;
	const char
	        *branch; /* NULL too for the default branch, which a new branch often tracks by accident. */
};
int gh_upstream(struct gh_upstream *out, const struct resolve_ctx *r, const char *branch);
/** As far as this clone knows it; otherwise NULL. */
const char *gh_default_branch(const struct resolve_ctx *r);

/** "pull request" or "merge request". */
const char *gh_noun(struct gh_place place);
/** @p before and the repository as a person would name it, from its @p identity if known; otherwise "". */
const char *gh_naming(scope *s, const char *before, struct gh_place place, const char *identity);
/** The number of a pull request in an answer, or NULL. */
const char *gh_number(scope *s, const json_t *pull);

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
