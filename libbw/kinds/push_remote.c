/* What the remote says about a push: whether it has landed, and what it would drop. */
#include "base/file.h"
#include "base/text.h"
#include "git/scan.h"
#include "kinds/push.h"

#include <stdlib.h>

struct asking {
	scope *s;
	const char *dir, *url;
	strs env; /* Once something has been fetched, where it went. */
};

/*
 * @p args, and then the URL. That is where the push goes, so git must not rewrite it once more. It rewrites
 * only once, so it is given a name that stands for the URL.
 */
static strs command_for(const struct asking *a, const char *const *args)
{
	const char *name = strchr(a->url, '=') ? a->url : "bw-pushed:";
	strs all = { 0 };

	if (name != a->url)
		strs_add_all(a->s, &all, LIST("-c", str_fmt(a->s, "url.%s.insteadOf=%s", a->url, name)));
	strs_add_all(a->s, &all, args);
	strs_add_all(a->s, &all, LIST("--", name));
	return all;
}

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
	strs args =
	        command_for(a, LIST("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc",
	                            "--no-write-commit-graph", "--refmap=", "--no-recurse-submodules"));

	PUSH(a->s, args, ref);
	return git_must(a->s, &(struct child){ args.at, a->dir, a->env.at, .timeout_ms = PROBE_TIMEOUT,
	                                       .asks_remote = true });
}

static int has_landed(struct asking *a, const struct pushed_ref *ref, const char *there)
{
	const char *sha = ref->sha, *was = ref->was, *name = ref->name;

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
	if (!ref->force)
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

static const char *as_tag(scope *s, const struct pushed_ref *ref)
{
	return ref->may_be_tag && str_starts(ref->name, "refs/heads/")
	               ? str_fmt(s, "refs/tags/%s", str_after(ref->name, "refs/heads/"))
	               : NULL;
}

/* Gives an id and a name for each. */
static struct probe_result list_remote(strs *out, const struct asking *a, ref_list refs)
{
	scope *s = a->s;
	strs args = command_for(a, LIST("ls-remote"));

	EACH_OF(ref, refs)
		strs_add_all(s, &args, LIST(pattern_of(s, str_or(ref->name, "HEAD")), as_tag(s, ref)));
	struct child git = { args.at, a->dir, .timeout_ms = PROBE_TIMEOUT, .asks_remote = true };
	int code = git_run(s, &git);

	*out = strs_split(s, buf_text(&git.out), "\t\n");
	return code < 0 || git.status ? probe_failed(s, "git ls-remote", code, &git)
	                              : (struct probe_result){ PROBE_PRESENT };
}

static const char *listed_at(scope *s, const strs *listed, const char *name)
{
	for (size_t i = 0; name && i + 1 < listed->len; i += 2)
		if (str_eq(text_valid(s, listed->at[i + 1], strlen(listed->at[i + 1])), name))
			return listed->at[i];
	return NULL;
}

/* Present if all of @p refs have landed. @p landed gets those that have, under the remote's names. */
static struct probe_result ask_one(ref_list *landed, struct asking *a, ref_list refs, const char *remote)
{
	scope *s = a->s;
	strs listed;
	struct probe_result result = list_remote(&listed, a, refs);

	if (result.found != PROBE_PRESENT)
		return result;
	result = probe_says(s, PROBE_PRESENT, "%s has what was pushed", remote);
	EACH_OF(wanted, refs) {
		struct pushed_ref ref = *wanted;

		ref.name = str_or(ref.name, "HEAD");
		if (!listed_at(s, &listed, ref.name) && listed_at(s, &listed, as_tag(s, &ref)))
			ref.name = as_tag(s, &ref);
		const char *there = listed_at(s, &listed, ref.name);
		int found = has_landed(a, &ref, there);

		if (found < 0)
			return probe_says(s, PROBE_UNKNOWN, "%s has moved on: %s", remote, s->message);
		if (found)
			PUSH(s, *landed, COPY(s, ref));
		else if (result.found == PROBE_PRESENT)
			result = probe_says(s, PROBE_ABSENT, "%s has %s%s%s", remote, there ? "" : "no ",
			                    ref.name, there ? str_fmt(s, " at %.8s", there) : "");
	}
	return result;
}

/* The commits at @p there that are neither pushed nor were ever on the source. Negative if git lacks them. */
static int64_t count_foreign(const struct asking *a, const struct pushed_ref *ref, const char *there)
{
	scope *s = a->s;
	strs args =
	        strs_split(s,
	                   git_ask(s, a->dir,
	                           LIST("rev-list", "-g", "-n", "500", "--end-of-options",
	                                str_starts(ref->source, "refs/heads/") ? ref->source : "HEAD", "--")),
	                   "\n");
	struct child git = { NULL, a->dir, a->env.at };
	strs count = { 0 };

	strs_add_all(s, &count, LIST("rev-list", "--count", there, "--not", ref->sha));
	strs_add_all(s, &count, args.at);
	git.argv = count.at;
	return git_must(s, &git) < 0 ? -1 : strtol(buf_text(&git.out), NULL, 10);
}

int64_t push_count_dropped(scope *s, const char *dir, const char *url, const struct pushed_ref *ref)
{
	struct asking a = { s, dir, url };
	ref_list one = { 0 };
	strs listed;

	PUSH(s, one, scope_copy(s, ref, sizeof(*ref)));
	const char *there = url && list_remote(&listed, &a, one).found == PROBE_PRESENT
	                            ? listed_at(s, &listed, ref->name)
	                            : ref->was;
	int64_t count = there && !str_eq(there, ref->sha) ? count_foreign(&a, ref, there) : 0;

	if (count < 0 && url && fetch_aside(&a, ref->name) == 0)
		count = count_foreign(&a, ref, there);
	return count < 0 ? 1 : count;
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

/* Only a later value for its slot takes back what was predicted, so a ref that git left out gets one too. */
static void take_back(struct target *seen, scope *s, effect_list predicted)
{
	EACH_OF(effect, predicted)
		if (!FIND(each, seen->effects, str_eq(each->slot, effect->slot)))
			PUSH(s, seen->effects, COPY(s, (struct effect){ effect->slot, "not set" }));
}

struct probe_result push_probe(scope *s, const struct action *action, const void *stated,
                               const void *expected)
{
	const struct pushed *expect = expected;
	const char *cwd = expect->root, *remote = str_or(expect->remote, "the remote");
	struct asking asking = { s, cwd && path_is_dir(cwd) ? cwd : probe_dir(s, action) };
	struct probe_result result = probe_says(s, PROBE_UNKNOWN, "what it pushed is not known");
	struct target seen = { 0 };
	bool renamed = false;

	(void)stated;
	for (size_t i = 0; expect->refs.len && i < expect->urls.len; i++) {
		ref_list landed = { 0 };

		asking.url = usable_url(s, asking.dir, remote, expect->urls.at[i]);
		result = ask_one(&landed, &asking, expect->refs, remote);
		renamed |= FIND(ref, landed, ref->may_be_tag && str_starts(ref->name, "refs/tags/")) != NULL;
		push_add_effects(&(struct resolve_ctx){ s, .target = &seen }, landed,
		                 remote_identity(s, asking.dir, asking.url), false);
		if (result.found == PROBE_UNKNOWN || (result.found == PROBE_ABSENT && !action->ended_well))
			break;
	}
	if (seen.effects.len)
		take_back(&seen, s, action->effects);
	if (renamed && result.found == PROBE_PRESENT)
		result.effects = seen.effects;
	if (!action->ended_well)
		return result;
	/* git said that all went well, so what is missing was never meant. If we cannot look, we believe it.
	 */
	if (result.found == PROBE_UNKNOWN)
		return (struct probe_result){ PROBE_PRESENT };
	return seen.effects.len ? (struct probe_result){ PROBE_PRESENT, NULL, seen.effects } : result;
}
