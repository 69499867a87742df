/* git-push: which refs of which repository a push sets, by git's own rules, and whether it has landed. */
#include "base/canonical.h"
#include "base/file.h"
#include "base/text.h"
#include "git/scan.h"
#include "kinds/parts.h"

#include <stdlib.h>

enum { MOST_APART = 16, MOST_EXPECTED = 256 };

struct push_words {
	const char *remote;
	strs refspecs, config;
	bool deletes, force, all, tags, mirror, follow_tags;
};
static const struct layout words_layout =
        LAYOUT(push_words, FIELD(push_words, remote, "remote", ALWAYS),
               FIELD(push_words, refspecs, "refspecs", ALWAYS), FIELD(push_words, deletes, "delete", ALWAYS),
               FIELD(push_words, force, "force", ALWAYS), FIELD(push_words, all, "all"),
               FIELD(push_words, tags, "tags"), FIELD(push_words, mirror, "mirror"),
               FIELD(push_words, follow_tags, "followTags"), FIELD(push_words, config, "config"));

struct pushed_ref {
	const char *name, *sha; /* A ref that is deleted has no sha. */
	const char *was;        /* What the remote was known to have before. */
	bool force, guessed;
};
static const struct layout ref_layout =
        LAYOUT(pushed_ref, FIELD(pushed_ref, name, "ref"), FIELD(pushed_ref, sha, "sha", ALWAYS),
               FIELD(pushed_ref, was, "was"), FIELD(pushed_ref, force, "force"),
               FIELD(pushed_ref, guessed, "guessed"));

typedef VEC(struct pushed_ref *) ref_list;
struct pushed {
	const char *remote, *root;
	strs urls;
	ref_list refs;
};
static const struct layout pushed_layout = LAYOUT(
        pushed, FIELD(pushed, remote, "remote"), FIELD(pushed, root, "cwd"),
        FIELD(pushed, urls, "urls", ALWAYS), FIELD_AS(LIST, pushed, refs, "refs", ALWAYS, &ref_layout));

/* Of `git -c`, only what steers a push is kept. The rest could make our own git run a program. */
static bool steers_push(scope *s, const char *setting)
{
	const char *key = str_lower(s, str_part(s, setting, strcspn(setting, "=")));

	return str_among(
	        strrchr(key, '.'),
	        ".default .pushdefault .pushremote .remote .merge .push .url .pushurl .followtags .mirror");
}

static bool read_words(struct command_match *m)
{
	const struct args *args = &m->args;
	struct push_words *words = m->stated;

	*words = (struct push_words){
		literal_word(m, args->operands.len ? args->operands.at : args_value(args, "--repo"),
		             "remote"),
		.deletes = args_flag(args, "-d --delete"),
		args_flag(args, "-f --force --force-with-lease --mirror"),
		args_flag(args, "--all --branches"),
		args_flag(args, "--tags"),
		args_flag(args, "--mirror"),
		args_flag(args, "--follow-tags")
	};
	for (size_t i = 1; i < args->operands.len; i++) {
		bool tag = str_eq(args->operands.at[i].text, "tag") && i + 1 < args->operands.len;
		const char *name = literal_operand(m, i += tag, "branch");

		PUSH(m->s, words->refspecs, tag ? str_fmt(m->s, "refs/tags/%s", name) : name);
	}
	EACH_OF(setting, m->command->git_config)
		if (steers_push(m->s, setting))
			PUSH(m->s, words->config, setting);
	if (m->command->elsewhere)
		m->action->unresolved = "--git-dir or GIT_DIR points at another repository";
	return true;
}

static bool asks_to_push(struct command_match *m)
{
	return args_flag(&m->args, "--push");
}

static const struct kind_command commands[] = {
	{ { "git", "push", "-o --push-option --repo --receive-pack --exec", NULL, "-n --dry-run --dry -h" },
	  read_words },
	{ { "git", "subtree push", "-P --prefix -m", NULL, "-h" } },
	{ { "git", "send-pack", NULL, NULL, "-n --dry-run -h" } },
	{ { "jj", "git push", "-R --repository --remote -b --bookmark -r -c", "-R --repository",
	    "--dry-run -h" } },
	{ { "gt", "submit|s|ss", "--cwd", "--cwd", "--dry-run -h" } },
	{ { "gt", "stack|downstack|upstack|branch submit", "--cwd", "--cwd", "--dry-run -h" } },
	{ { "gh", "repo create|new", "-d -h -s --source -r --remote" }, asks_to_push, .by_words = true },
	{ { 0 } },
};

/* These make a commit on the server, which no ref here stands for. */
static const struct kind_tool tools[] = {
	{ "push_files create_or_update_file delete_file", .of_forge = true },
	{ "git_push" },
	{ 0 },
};

struct push {
	scope *s;
	const struct resolve_ctx *r;
	const struct push_words *words;
	const git_config *config;
	const char *root, *remote, *branch;
	json_t *local; /* Full name to id, newest first. */
	ref_list refs;
};

static int list_refs(json_t **out, struct push *p, const char *const *which)
{
	strs args = strs_split(p->s,
	                       "for-each-ref|--format=%(objectname) %(objecttype) %(refname)|"
	                       "--sort=-creatordate",
	                       "|");

	strs_add_all(p->s, &args, which);
	struct child git = { args.at, p->root };

	TRY(git_must(p->s, &git));
	strs fields = strs_split(p->s, buf_text(&git.out), " \n");

	*out = js_object(p->s, "");
	for (size_t i = 0; i + 2 < fields.len; i += 3)
		if (!which || str_eq(fields.at[i + 1], "tag"))
			js_put(p->s, *out, text_valid(p->s, fields.at[i + 2], strlen(fields.at[i + 2])),
			       js_text(p->s, fields.at[i]));
	return 0;
}

static const char *setting(struct push *p, const char *section, const char *name, const char *key)
{
	return name ? config_get(p->config, str_fmt(p->s, "%s.%s.%s", section, name, key)) : NULL;
}

static const char *default_remote(struct push *p)
{
	const char *chosen = setting(p, "branch", p->branch, "pushremote");
	strs remotes = { 0 };

	chosen = str_or(chosen, config_get(p->config, "remote.pushdefault"));
	chosen = str_or(chosen, setting(p, "branch", p->branch, "remote"));
	EACH(each, *p->config) {
		const char *name = str_after(each->key, "remote.");

		if (str_ends(name, ".url"))
			strs_add_once(p->s, &remotes, str_part(p->s, name, strlen(name) - strlen(".url")));
	}
	return str_or(chosen, remotes.len == 1 ? remotes.at[0] : "origin");
}

static void add_ref(struct push *p, const char *ref, const char *sha, bool force)
{
	const char *branch = str_after(ref, "refs/heads/");
	const char *was =
	        branch ? js_str(p->local, str_fmt(p->s, "refs/remotes/%s/%s", p->remote, branch)) : NULL;

	bool before = p->r->action->binding == BIND_NOW;

	/* The local branch has moved on since; only git's note of the remote says what was pushed. */
	if (p->r->action->binding == BIND_OBSCURED && sha && was)
		sha = was;
	force |= p->words->force;
	PUSH(p->s, p->refs, COPY(p->s, (struct pushed_ref){ ref, sha, force || before ? was : NULL, force }));
}

/* What @p to becomes for a @p name that fits @p from. Each has at most one star. */
static const char *mapped(scope *s, const char *from, const char *to, const char *name)
{
	const char *star = strchr(from, '*'), *hole = strchr(to, '*');

	if (!star || !hole)
		return str_eq(from, name) ? to : NULL;
	const char *rest = str_after(name, str_part(s, from, (size_t)(star - from)));

	if (!str_ends(rest, star + 1))
		return NULL;
	return str_fmt(s, "%.*s%.*s%s", (int)(hole - to), to, (int)(strlen(rest) - strlen(star + 1)), rest,
	               hole + 1);
}

static void add_matching(struct push *p, const char *from, const char *to, bool force, bool if_known)
{
	const char *name;
	json_t *sha;

	json_object_foreach(p->local, name, sha) {
		const char *ref = mapped(p->s, from, to, name);
		const char *tracking = if_known && ref ? str_fmt(p->s, "refs/remotes/%s/%s", p->remote,
		                                                 ref + strlen("refs/heads/"))
		                                       : NULL;

		if (ref && (!tracking || js_get(p->local, tracking)))
			add_ref(p, ref, json_string_value(sha), force);
	}
}

static const char *full_name(struct push *p, const char *name)
{
	if (str_among(name, "HEAD @")) {
		p->r->target->uses_branch = true;
		return p->branch ? str_fmt(p->s, "refs/heads/%s", p->branch) : NULL;
	}
	for (const char *const *prefix = LIST("", "refs/", "refs/tags/", "refs/heads/"); *prefix; prefix++) {
		const char *full = str_fmt(p->s, "%s%s", *prefix, name);

		if (js_get(p->local, full))
			return full;
	}
	return NULL;
}

struct refspec {
	const char *from, *to;
	bool force;
};

static struct refspec refspec_of(scope *s, const char *text)
{
	const char *body = text + (*text == '+'), *colon = strrchr(body, ':');

	return (struct refspec){ colon ? str_part(s, body, (size_t)(colon - body)) : body,
		                 colon ? colon + 1 : NULL, body != text };
}

static strs configured_refspecs(struct push *p)
{
	return config_all(p->s, p->config, str_fmt(p->s, "remote.%s.push", p->remote));
}

/* For a bare name. With `+`, or as HEAD, a branch goes to its own name whatever is configured. */
static const char *usual_destination(struct push *p, const char *full)
{
	strs configured = configured_refspecs(p);

	EACH(text, configured) {
		struct refspec spec = refspec_of(p->s, *text);
		const char *to = spec.to ? mapped(p->s, spec.from, spec.to, full) : NULL;

		if (to)
			return to;
	}
	if (str_among(config_get(p->config, "push.default"), "upstream tracking"))
		return str_or(setting(p, "branch", str_after(full, "refs/heads/"), "merge"), full);
	return full;
}

static void add_delete(struct push *p, const char *name)
{
	if (str_starts(name, "refs/")) {
		add_ref(p, name, NULL, false);
		return;
	}
	/* Only the remote knows which of the two it is. */
	for (const char *const *folder = LIST("heads", "tags"); *folder; folder++) {
		const char *own = str_after(str_after(name, *folder), "/");

		add_ref(p, str_fmt(p->s, "refs/%s/%s", *folder, str_or(own, name)), NULL, false);
		LAST(p->refs)->guessed = true;
	}
}

static void add_one(struct push *p, struct refspec spec)
{
	const char *full = full_name(p, spec.from), *sha = full ? js_str(p->local, full) : NULL;

	if (!sha)
		sha = git_ask(p->s, p->root,
		              LIST("rev-parse", "-q", "--verify", "--end-of-options", spec.from));
	if (!sha || (!spec.to && !full)) {
		p->r->target->impossible = str_fmt(p->s, "%s names no branch or tag", spec.from);
		return;
	}
	if (!spec.to)
		spec.to = spec.force || str_among(spec.from, "HEAD @") ? full : usual_destination(p, full);
	if (!str_starts(spec.to, "refs/"))
		spec.to = str_fmt(p->s, "refs/%s/%s", str_starts(full, "refs/tags/") ? "tags" : "heads",
		                  spec.to);
	add_ref(p, spec.to, sha, spec.force);
}

static void add_refspec(struct push *p, const char *text)
{
	struct refspec spec = refspec_of(p->s, text);

	if (p->words->deletes)
		add_delete(p, spec.from);
	else if (!*spec.from && spec.to && *spec.to)
		add_delete(p, spec.to);
	else if (!*spec.from)
		add_matching(p, "refs/heads/*", "refs/heads/*", spec.force, true);
	else if (strchr(spec.from, '*'))
		add_matching(p, spec.from, str_or(spec.to, spec.from), spec.force, false);
	else if (*spec.from != '^')
		add_one(p, spec);
}

static bool mirrors(struct push *p)
{
	return p->words->mirror ||
	       config_bool(p->config, str_fmt(p->s, "remote.%s.mirror", p->remote), false);
}

static strs refspecs_meant(struct push *p)
{
	strs specs = { 0 };

	strs_add_all(p->s, &specs, p->words->refspecs.at);

	if (mirrors(p))
		PUSH(p->s, specs, "+refs/*");
	if (p->words->all)
		PUSH(p->s, specs, "refs/heads/*");
	if (p->words->tags)
		PUSH(p->s, specs, "refs/tags/*");
	if (p->words->tags || p->words->follow_tags || mirrors(p))
		p->r->target->obscured_by = CHANGES_TAGS;
	if (!specs.len)
		specs = configured_refspecs(p);
	if (specs.len)
		return specs;
	const char *mode = config_get(p->config, "push.default"),
	           *upstream = setting(p, "branch", p->branch, "merge");

	if (upstream && str_among(mode, "upstream tracking"))
		PUSH(p->s, specs, str_fmt(p->s, "HEAD:%s", upstream));
	else
		PUSH(p->s, specs, str_eq(mode, "matching") ? ":" : "HEAD");
	return specs;
}

static int follow_tags(struct push *p)
{
	const char *sha = p->refs.len ? p->refs.at[0]->sha : NULL, *name;
	json_t *tags, *id;

	if (!sha || !(p->words->follow_tags || config_bool(p->config, "push.followtags", false)))
		return 0;
	TRY(list_refs(&tags, p, LIST(str_fmt(p->s, "--merged=%s", sha), "refs/tags")));
	json_object_foreach(tags, name, id)
		add_ref(p, name, json_string_value(id), false);
	return 0;
}

static int resolve_refs(struct push *p)
{
	TRY(list_refs(&p->local, p, NULL));
	strs specs = refspecs_meant(p);

	EACH(spec, specs)
		add_refspec(p, *spec);
	return follow_tags(p);
}

/*
 * A record stays small: past the first few refs, the rest make one effect. Where it deletes what it does
 * not name, the whole set is an effect too.
 */
static void add_effects(struct push *p, const char *repository)
{
	bool prunes = mirrors(p) || action_has_word(p->r->action, "--prune");
	json_t *rest = js_object(p->s, "");

	for (size_t i = 0; i < p->refs.len; i++) {
		const struct pushed_ref *ref = p->refs.at[i];

		if (i < MOST_APART)
			add_effect(p->r, LIST("ref", repository, ref->name), ref->sha)->guessed =
			        ref->guessed;
		if (i >= MOST_APART || prunes)
			js_put(p->s, rest, ref->name, js_text(p->s, ref->sha));
	}
	if (json_object_size(rest))
		add_effect(p->r, LIST("refs", repository), canonical_digest(p->s, rest));
}

static int resolve(const struct resolve_ctx *r)
{
	scope *s = r->s;
	const struct repo *repo = repo_find(s, r->dir);
	const struct pushed *known = model_read(
	        s, &pushed_layout, r->action->adopted ? r->action->expect : NULL); /* The Node tool's. */
	struct push p = { s, r, r->stated, .root = repo ? repo->root : r->dir, .branch = r->action->branch };

	if (FIND(spec, p.words->refspecs, is_masked(spec)))
		return 0;
	r->target->depends = CHANGES_REFS | CHANGES_BRANCH;
	TRY(resolve_config(&p.config, r, &p.words->config));
	p.remote = str_or(known->remote, str_or(p.words->remote, default_remote(&p)));

	strs urls = remote_push_urls(s, p.config, p.root, p.remote);

	if (!path_is_dir(r->dir))
		r->target->impossible = "its folder does not exist";
	else if (!urls.len)
		r->target->impossible = str_fmt(s, "there is no remote called %s", p.remote);
	else if (known->refs.len)
		p.refs = known->refs;
	else if (repo && !r->action->adopted)
		TRY(resolve_refs(&p));
	if (r->target->impossible)
		p.refs = (ref_list){ 0 };
	EACH(url, urls) {
		add_effects(&p, remote_identity(s, p.root, *url));
		*url = mask_url(s, *url);
	}
	if (p.refs.len > MOST_EXPECTED)
		p.refs.at[p.refs.len = MOST_EXPECTED] = NULL;
	set_expect(r, &(struct pushed){ mask_url(s, p.remote), p.root, urls, p.refs });
	return 0;
}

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

static struct probe_result ask_one(struct asking *a, ref_list refs, const char *remote)
{
	scope *s = a->s;
	strs args = { 0 };

	strs_add_all(s, &args, LIST("ls-remote", "--", a->url));
	EACH_OF(ref, refs)
		PUSH(s, args, pattern_of(s, str_or(ref->name, "HEAD")));
	struct child git = { args.at, a->dir, .timeout_ms = PROBE_TIMEOUT };
	int code = git_run(s, &git);

	if (code < 0 || git.status)
		return probe_failed(s, "git ls-remote", code, &git);
	strs fields = strs_split(s, buf_text(&git.out), "\t\n");

	EACH_OF(ref, refs) {
		const char *name = str_or(ref->name, "HEAD"), *there = NULL;

		for (size_t i = 0; i + 1 < fields.len; i += 2)
			if (str_eq(text_valid(s, fields.at[i + 1], strlen(fields.at[i + 1])), name))
				there = fields.at[i];
		int landed = has_landed(a, ref, there);

		if (landed < 0)
			return probe_says(s, PROBE_UNKNOWN, "%s has moved on: %s", remote, s->message);
		if (!landed)
			return probe_says(s, PROBE_ABSENT, "%s has %s%s%s", remote, there ? "" : "no ", name,
			                  there ? str_fmt(s, " at %.8s", there) : "");
	}
	return probe_says(s, PROBE_PRESENT, "%s has what was pushed", remote);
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

static struct probe_result probe(scope *s, const struct action *action, const void *stated,
                                 const void *expected)
{
	const struct pushed *expect = expected;
	const char *cwd = expect->root, *remote = str_or(expect->remote, "the remote");
	struct asking asking = { s, cwd && path_is_dir(cwd) ? cwd : probe_dir(s, action) };
	struct probe_result result = probe_says(s, PROBE_UNKNOWN, "what it pushed is not known");
	(void)stated;
	if (!expect->refs.len)
		return result;
	EACH(url, expect->urls) {
		asking.url = usable_url(s, asking.dir, remote, *url);
		result = ask_one(&asking, expect->refs, remote);
		if (result.found != PROBE_PRESENT)
			break;
	}
	return result;
}

/* Each branch, and each tag that is not merely history of something else in the push. */
static struct delivery delivery(scope *s, const struct action *action, const void *stated,
                                const void *expected)
{
	const struct pushed *expect = expected;
	strs commits = { 0 }, all = { 0 }, args = strs_split(s, "merge-base --independent", " ");

	if (!expect)
		return delivery_of_head(s, action, stated, expect);
	EACH_OF(ref, expect->refs) {
		if (ref->sha && !str_starts(ref->name, "refs/notes/"))
			strs_add_once(s, &all, ref->sha);
		if (ref->sha && str_starts(ref->name, "refs/heads/"))
			strs_add_once(s, &commits, ref->sha);
	}
	strs_add_all(s, &args, all.at);

	const char *answer = all.len > commits.len ? git_ask(s, expect->root, args.at) : NULL;
	strs tips = answer ? strs_split(s, answer, "\n") : all;

	EACH_OF(tip, tips)
		strs_add_once(s, &commits, tip);
	return (struct delivery){ commits, !commits.len, expect->remote };
}

const struct kind push_kind = { "git-push", commands, false,    &words_layout, &pushed_layout,
	                        resolve,    probe,    delivery, .tools = tools };
