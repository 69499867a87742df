/* What the kinds of action share. */
#ifndef BW_PROBES_KINDS_H
#define BW_PROBES_KINDS_H

#include "base/clock.h"
#include "probes/probes.h"
#include "rules/line.h"

enum { PROBE_TIMEOUT = 20 * SECOND };

struct sight {
	scope *s;
	struct aiming *aiming;
	const json_t *action, *target;
	const char *dir;
	struct aim *aim;
};

/** One that adds no effect leaves the action to be known by its words. */
typedef int aim_fn(const struct sight *sight);
typedef struct trace probe_fn(scope *s, const json_t *action, const json_t *expect);

aim_fn aim_push, aim_pr_create, aim_pr_merge, aim_release, aim_package;
probe_fn probe_push, probe_pr_create, probe_pr_merge, probe_release, probe_package;

json_t *aim_add(const struct sight *sight, const char *const *slot, const char *value);
/** Whether one of the action's words is among the space-separated @p words. */
bool action_has_word(const json_t *action, const char *words);
int aim_config(const git_config **out, const struct sight *sight);
/** The names, without their folders, of the files that shell patterns stand for. */
strs aim_file_names(const struct sight *sight, const json_t *globs);

/** Where a push to @p remote goes; none if there is no such remote. */
strs remote_push_urls(scope *s, const git_config *config, const char *dir, const char *remote);
/** One spelling for all the URLs of a repository, such as "example.com/acme/app". */
const char *remote_identity(scope *s, const char *dir, const char *url);

struct trace trace_of(scope *s, int found, const char *format, ...) PRINTF(3);
/** TRACE_UNKNOWN, for a @p child that gave @p code or a bad exit code. */
struct trace trace_of_failure(scope *s, const char *question, int code, const struct child *child);
/** Where to ask: the action's folder, or the nearest one above it that is still there. */
const char *probe_dir(scope *s, const json_t *action);

#endif
