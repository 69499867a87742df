/* Whether a push has landed. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "git/scan.h"
#include "probes/kinds.h"

#include <stdlib.h>

struct asking {
	scope *s;
	const char *dir, *url;
	strs env; /* Once something has been fetched, where it went. */
};

/* 1 or 0; negative if git does not have both commits. */
static int is_ancestor(const struct asking *a, const char *older, const char *newer)
{
	struct child git = { LIST("merge-base", "--is-ancestor", "--end-of-options", older, newer), a->dir,
		             a->env.at };

	TRY(git_run(a->s, &git));
	return git.status > 1 ? fail(a->s, BW_EPROGRAM, "%s", child_complaint(a->s, &git)) : !git.status;
}

/* Into a folder that is thrown away, so that the repository stays as it is. */
static int fetch_aside(struct asking *a, const char *ref)
{
	const struct repo *repo = repo_find(a->s, a->dir);
	const char *home = file_scratch_name(a->s, path_join(a->s, str_or(getenv("TMPDIR"), "/tmp"), "bw"));

	if (!repo)
		return fail(a->s, BW_ENOREPO, "its repository is gone");
	TRY(dir_make(a->s, path_join(a->s, home, "objects"), 0700));
	a->env = store_environment(a->s, repo, home);
	return git_must(a->s, &(struct child){ LIST("fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
	                                            "--no-auto-gc", "--no-write-commit-graph", "--refmap=",
	                                            "--no-recurse-submodules", "--", a->url, ref),
	                                       a->dir, a->env.at, .timeout_ms = PROBE_TIMEOUT });
}

static int has_landed(struct asking *a, const json_t *ref, const char *there)
{
	const char *sha = js_str(ref, "sha"), *was = js_str(ref, "was"), *name = js_str(ref, "ref");

	if (str_eq(sha, there) || !sha || !there || !str_starts(name, "refs/heads/"))
		return str_eq(sha, there);
	int below = is_ancestor(a, sha, there);

	if (below < 0) {
		TRY(fetch_aside(a, name));
		below = is_ancestor(a, sha, there);
	}
	if (below <= 0)
		return below;
	/* Where the remote was known to be ahead before the push, git has rejected it. */
	if (!js_is(ref, "force"))
		return !was || str_eq(was, sha) || is_ancestor(a, sha, was) != 1;
	/* A forced push may be meant to take commits away, and then a descendant is the old state. */
	if (!was)
		return fail(a->s, BW_EPROGRAM,
		            "%s is ahead of the forced push, and may have been so before it", name);
	return is_ancestor(a, was, sha) == 1 || is_ancestor(a, was, there) == 0;
}

/* No ref has a backslash, so one stands for a byte that is not UTF-8. */
static const char *pattern_of(scope *s, const char *ref)
{
	return strchr(ref, '\\') ? str_fmt(s, "%.*s*", (int)strcspn(ref, "\\"), ref) : ref;
}

static struct trace ask_one(struct asking *a, const json_t *refs, const char *remote)
{
	scope *s = a->s;
	strs args = { 0 };

	strs_add_all(s, &args, LIST("ls-remote", "--", a->url));
	EACH_JSON(ref, refs)
		PUSH(s, args, pattern_of(s, str_or(js_str(ref, "ref"), "HEAD")));
	struct child git = { args.at, a->dir, .timeout_ms = PROBE_TIMEOUT };
	int code = git_run(s, &git);

	if (code < 0 || git.status)
		return trace_of_failure(s, "git ls-remote", code, &git);
	strs fields = strs_split(s, buf_text(&git.out), "\t\n");

	EACH_JSON(ref, refs) {
		const char *name = str_or(js_str(ref, "ref"), "HEAD"), *there = NULL;

		for (size_t i = 0; i + 1 < fields.len; i += 2)
			if (str_eq(text_valid(s, fields.at[i + 1], strlen(fields.at[i + 1])), name))
				there = fields.at[i];
		int landed = has_landed(a, ref, there);

		if (landed < 0)
			return trace_of(s, TRACE_UNKNOWN, "%s has moved on: %s", remote, s->message);
		if (!landed)
			return trace_of(s, TRACE_ABSENT, "%s has %s%s%s", remote, there ? "" : "no ", name,
			                there ? str_fmt(s, " at %.8s", there) : "");
	}
	return trace_of(s, TRACE_PRESENT, "%s has what was pushed", remote);
}

/* What is stored has no credentials, so the configured spelling is used while it names the same place. */
static const char *usable_url(scope *s, const char *dir, const char *remote, const char *stored)
{
	git_config config;
	strs now = config_read(&config, s, dir, NULL) < 0 ? (strs){ 0 }
	                                                  : remote_push_urls(s, &config, dir, remote);

	EACH(url, now)
		if (str_eq(remote_identity(s, dir, *url), remote_identity(s, dir, stored)))
			return *url;
	return stored;
}

struct trace probe_push(scope *s, const json_t *action, const json_t *expect)
{
	const char *cwd = js_str(expect, "cwd"), *remote = str_or(js_str(expect, "remote"), "the remote");
	struct asking asking = { s, cwd && path_is_dir(cwd) ? cwd : probe_dir(s, action) };
	struct trace trace = trace_of(s, TRACE_UNKNOWN, "what it pushed is not known");
	strs urls = js_strs(s, js_get(expect, "urls"));

	if (!json_array_size(js_get(expect, "refs")))
		return trace;
	EACH(url, urls) {
		asking.url = usable_url(s, asking.dir, remote, *url);
		trace = ask_one(&asking, js_get(expect, "refs"), remote);
		if (trace.found != TRACE_PRESENT)
			break;
	}
	return trace;
}
