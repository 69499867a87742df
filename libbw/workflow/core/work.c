#include "workflow/core/work.h"

#include "base/clock.h"
#include "base/text.h"

#include <ctype.h>
#include <fcntl.h>

enum { LONGEST_LINE = 4000, LONGEST_NAME = 64 };

/* Whatever one call of libbw hands over. */
struct core_result {
	char *text;
	bw_error *error;
	bw_repo *repo;
	bw_policy *policy;
	bw_evidence *evidence;
	bw_verdict *verdict;
};

static void drop_result(void *held)
{
	struct core_result *result = held;

	bw_free(result->text);
	bw_error_free(result->error);
	bw_repo_free(result->repo);
	bw_policy_free(result->policy);
	bw_evidence_free(result->evidence);
	bw_verdict_free(result->verdict);
}

static struct core_result *result_new(scope *s)
{
	return scope_hold(s, sizeof(struct core_result), drop_result);
}

static int adopt_error(scope *s, const struct core_result *result, int code)
{
	if (code == BW_ENOMEM)
		scope_out_of_memory(s);
	return code < 0 ? fail(s, code, "%s", bw_error_message(result->error)) : 0;
}

static int parse_and_release(json_t **out, scope *s, struct core_result *result, const char *json)
{
	*out = js_parse(s, json, strlen(json), 0, NULL);
	scope_release(s, result);
	if (!*out)
		scope_out_of_memory(s);
	return 0;
}

work *work_new(scope *s, bw_repo *repo)
{
	return COPY(s, (work){ s, repo, repo ? bw_repo_root(repo) : NULL,
	                       repo ? bw_repo_state_dir(repo) : NULL });
}

int work_open(work **out, scope *s, const char *dir)
{
	struct core_result *r = result_new(s);

	TRY(adopt_error(s, r, bw_repo_open(&r->repo, dir, &r->error)));
	*out = work_new(s, r->repo);
	return 0;
}

int work_answer(char **json, work *w, int code, json_t *const *out, bw_error **err)
{
	const char *text = code < 0 ? NULL : js_dump(w->s, *out);

	return scope_give(w->s, code, json, &text, err);
}

int work_tree(const char **id, work *w, const char *revision)
{
	struct core_result *r = result_new(w->s);

	TRY(adopt_error(w->s, r, bw_repo_tree(&r->text, w->repo, revision, &r->error)));
	*id = r->text;
	return 0;
}

int work_complete_tree(const char **id, work *w, const char *revision)
{
	struct core_result *r = result_new(w->s);

	TRY(adopt_error(w->s, r, bw_repo_complete_tree(&r->text, w->repo, revision, &r->error)));
	*id = r->text;
	return 0;
}

int work_policy(json_t **out, work *w)
{
	struct core_result *r = result_new(w->s);

	TRY(adopt_error(w->s, r, bw_policy_open(&r->policy, w->repo, &r->error)));
	return parse_and_release(out, w->s, r, bw_policy_json(r->policy));
}

int work_parse_policy(json_t **out, work *w, const char *text, size_t len)
{
	struct core_result *r = result_new(w->s);

	TRY(adopt_error(w->s, r, bw_policy_parse(&r->policy, text, len, &r->error)));
	return parse_and_release(out, w->s, r, bw_policy_json(r->policy));
}

int work_evidence(json_t **out, work *w, const char *const *kinds, const char *revision)
{
	struct core_result *r = result_new(w->s);

	TRY(adopt_error(w->s, r, bw_evidence_open_at(&r->evidence, w->repo, kinds, revision, &r->error)));
	return parse_and_release(out, w->s, r, bw_evidence_json(r->evidence));
}

strs evidence_unmet(scope *s, const json_t *evidence)
{
	strs unmet = { 0 };

	if (js_str(evidence, "reason"))
		PUSH(s, unmet, js_str(evidence, "reason"));
	EACH_JSON(result, js_get(evidence, "results")) {
		strs changed = js_strs(s, js_get(result, "changed"));
		const char *next = js_str(result, "next"), *status = js_str(result, "status");

		if (str_eq(status, "failed"))
			status = "failing";
		else if (str_eq(status, "unattributed"))
			status = str_fmt(s, "unproved (%s)", str_or(js_str(result, "reason"), ""));
		if (!js_says(result, "status", "fresh"))
			PUSH(s, unmet,
			     str_fmt(s, "%s is %s%s%s", js_str(result, "kind"), status,
			             changed.len ? str_fmt(s, " (%s changed)", text_some(s, &changed)) : "",
			             next ? str_fmt(s, ": run `%s`", text_brief(s, next, 200))
			                  : str_fmt(s, ": run the project's %s command",
			                            js_str(result, "kind"))));
	}
	return unmet;
}

json_t *evidence_passes(scope *s, const json_t *evidence)
{
	json_t *passes = js_array(s);

	EACH_JSON(result, js_get(evidence, "results")) {
		const json_t *run = js_get(result, "evidence");
		json_t *caveats = js_get(result, "caveats");

		if (js_says(result, "status", "fresh"))
			js_add(s, passes,
			       js_object(s, "kind:s command:s at:s tests:O partial:B caveats:O",
			                 js_str(result, "kind"),
			                 str_or(js_str(run, "rerun"), js_str(run, "command")),
			                 js_str(run, "at"), js_get(run, "tests"), js_is(run, "partial"),
			                 json_array_size(caveats) ? caveats : NULL));
	}
	return passes;
}

int work_sessions(json_t **out, work *w)
{
	struct core_result *r = result_new(w->s);

	TRY(adopt_error(w->s, r, bw_repo_sessions(&r->text, w->repo, &r->error)));
	return parse_and_release(out, w->s, r, r->text);
}

strs work_checks_of(work *w, const char *line)
{
	struct core_result *r = result_new(w->s);
	json_t *reading = NULL;

	if (adopt_error(w->s, r, bw_gate_explain(&r->verdict, w->root, line, strlen(line), &r->error)) == 0)
		parse_and_release(&reading, w->s, r, bw_verdict_json(r->verdict));
	return js_strs(w->s, js_get(reading, "checks"));
}

/* It runs inside libbw, so it may not unwind our scope. A record that is dropped empties the list. */
static int keep_record(const char *json, size_t len, void *records)
{
	json_t **list = records;

	if (json_array_append_new(*list, json_loadb(json, len, JSON_ALLOW_NUL, NULL)) < 0)
		*list = NULL;
	return !*list;
}

int work_records(json_t **out, work *w, const char *type, size_t last)
{
	struct core_result *r = result_new(w->s);
	bw_ledger_filter filter = { sizeof(filter), .type = type, .last = last };

	*out = js_array(w->s);
	TRY(adopt_error(w->s, r, bw_ledger_read(w->repo, &filter, keep_record, (void *)out, &r->error)));
	if (!*out)
		scope_out_of_memory(w->s);
	return 0;
}

int work_record(work *w, const char *type, const json_t *data)
{
	struct core_result *r = result_new(w->s);

	return adopt_error(w->s, r, bw_ledger_append(w->repo, type, js_dump(w->s, data), &r->error));
}

int work_lock(file **out, scope *s, const char *dir, const char *name)
{
	file *held;

	out = out ? out : &held;
	if (!dir)
		return fail(s, BW_EIO, "HOME is not set, so there is no place for this user's files");
	TRY(dir_make(s, dir, 0700));
	TRY(file_open(out, s, path_join(s, dir, name), O_RDWR | O_CREAT));
	return file_lock(s, *out, 40 * (int64_t)SECOND);
}

int work_write(scope *s, const char *path, const char *text, unsigned flags)
{
	path = path_real(s, path);
	TRY(dir_make(s, path_parent(s, path), flags & FILE_SHARED ? 0777 : 0700));
	return file_replace(s, path, text, strlen(text), flags);
}

int work_line(const char **out, scope *s, const char *text, const char *what)
{
	if (text && strlen(text) > LONGEST_LINE)
		return fail(s, BW_ELIMIT, "%s is limited to %d bytes", what, LONGEST_LINE);
	strs words = strs_split(s, text, " \t\r\n");
	const char *joined = strs_join(s, &words, " ");

	*out = text_printable(s, joined, strlen(joined), false);
	return words.len ? 0 : fail(s, BW_EINVAL, "%s may not be empty", what);
}

int work_name(scope *s, const char *name, const char *what)
{
	bool fit = name && isalnum((unsigned char)*name) && strlen(name) <= LONGEST_NAME;

	for (const char *at = name; fit && *at; at++)
		fit = isalnum((unsigned char)*at) || strchr("._-", *at);
	return fit ? 0
	           : fail(s, BW_EINVAL,
	                  "\"%s\" cannot name %s: use up to 64 letters, digits, dots, dashes and "
	                  "underscores, starting with a letter or digit",
	                  text_brief(s, str_or(name, ""), 80), what);
}

bool work_covers(const strs *globs, const char *path)
{
	EACH(glob, *globs)
		if (path_matches(path, *glob) || path_matches(path, str_or(str_after(*glob, "**/"), *glob)))
			return true;
	return false;
}
