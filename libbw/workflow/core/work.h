/* What every part of the workflow needs: libbw's public functions, under a scope. */
#ifndef BW_WORKFLOW_WORK_H
#define BW_WORKFLOW_WORK_H

#include "base/file.h"
#include "base/js.h"
#include "base/path.h"

#include <bw/workflow.h>

typedef struct {
	scope *s;
	bw_repo *repo; /* NULL, like the paths, for a call that needs none. */
	const char *root, *state;
	struct git_repository *git, *trees; /* See objects.h. */
} work;

work *work_new(scope *s, bw_repo *repo);
/** For another worktree; the scope owns its handle. */
int work_open(work **out, scope *s, const char *dir);

/** The body of a public function: run @p job, which sets `out` and may use `w`, and give `out` as text. */
#define ANSWER_ANYWHERE(json, repo, err, job)                                                                \
	json_t *out = NULL;                                                                                  \
	*(json) = NULL;                                                                                      \
	SCOPE_ENTER(s, err);                                                                                 \
	work *w = work_new(s, repo);                                                                         \
	return work_answer(json, w, job, &out, err)
/** The same for one that needs a repository. */
#define ANSWER(json, repo, err, job)                                                                         \
	ANSWER_ANYWHERE(json, repo, err, (repo) ? (job) : fail(s, BW_EINVAL, "this needs a repository"))
int work_answer(char **json, work *w, int code, json_t *const *out, bw_error **err);

int work_tree(const char **id, work *w, const char *revision);
/** The same with what no check depends on: the policy's evidence.ignore, and task documents. */
int work_complete_tree(const char **id, work *w, const char *revision);
int work_policy(json_t **out, work *w);
/** The report of a policy's text, as work_policy() gives it. */
int work_parse_policy(json_t **out, work *w, const char *text, size_t len);
/** As bw_evidence_open_at(). */
int work_evidence(json_t **out, work *w, const char *const *kinds, const char *revision);
/** A sentence for each result of work_evidence() that is not fresh, and for its own `reason`. */
strs evidence_unmet(scope *s, const json_t *evidence);
/** [{ kind, command, at, tests, partial, caveats }] of those that are. */
json_t *evidence_passes(scope *s, const json_t *evidence);
int work_sessions(json_t **out, work *w);
/** The kinds of check that count when @p line exits 0. */
strs work_checks_of(work *w, const char *line);

/** The newest @p last records (0 for all) of a type or family, oldest first. NULL selects every type. */
int work_records(json_t **out, work *w, const char *type, size_t last);
int work_record(work *w, const char *type, const json_t *data);

/** Hold the lock file @p name in @p dir until the scope ends or releases @p out, which may be NULL. */
int work_lock(file **out, scope *s, const char *dir, const char *name);
/** Replace a file, or what it links to, and make its folder. @p flags are those of file_replace(). */
int work_write(scope *s, const char *path, const char *text, unsigned flags);
/** One line of text from a person or an agent: no control characters, no space around it. */
int work_line(const char **out, scope *s, const char *text, const char *what);
/** BW_EINVAL unless @p name is fit to name a file. */
int work_name(scope *s, const char *name, const char *what);
/** Whether @p path is under one of @p globs, where a leading pair of stars may match no folder at all. */
bool work_covers(const strs *globs, const char *path);

#endif
