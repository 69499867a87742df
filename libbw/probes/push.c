/* Which refs of which repository a `git push` sets, by git's own rules for what the words leave out. */
#include "base/canonical.h"
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "probes/kinds.h"

enum { MOST_APART = 16, MOST_EXPECTED = 256 };

struct push {
	scope *s;
	const struct sight *sight;
	const git_config *config;
	const char *root, *remote, *branch;
	json_t *local; /* Full name to id, newest first. */
	json_t *refs;  /* [{ ref, sha, force }] */
};

static int list_refs(json_t **out, const struct push *p, const char *const *which)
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

static const char *setting(const struct push *p, const char *section, const char *name, const char *key)
{
	return name ? config_get(p->config, str_fmt(p->s, "%s.%s.%s", section, name, key)) : NULL;
}

static const char *default_remote(const struct push *p)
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

static void add_ref(const struct push *p, const char *ref, const char *sha, bool force)
{
	const char *branch = str_after(ref, "refs/heads/");
	const char *was =
	        branch ? js_str(p->local, str_fmt(p->s, "refs/remotes/%s/%s", p->remote, branch)) : NULL;

	bool before = !js_is(p->sight->action, "rebind");

	/* The local branch has moved on since; only git's note of the remote says what was pushed. */
	if (js_is(p->sight->action, "blurred") && sha && was)
		sha = was;
	force |= js_is(p->sight->target, "force");
	js_add(p->s, p->refs,
	       js_object(p->s, "ref:s sha:s force:B was:S", ref, sha, force, force || before ? was : NULL));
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

static void add_matching(const struct push *p, const char *from, const char *to, bool force, bool if_known)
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

static const char *full_name(const struct push *p, const char *name)
{
	if (str_among(name, "HEAD @")) {
		p->sight->aim->uses_branch = true;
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

static strs configured_refspecs(const struct push *p)
{
	return config_all(p->s, p->config, str_fmt(p->s, "remote.%s.push", p->remote));
}

/* For a bare name. With `+`, or as HEAD, a branch goes to its own name whatever is configured. */
static const char *usual_destination(const struct push *p, const char *full)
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

static void add_delete(const struct push *p, const char *name)
{
	if (str_starts(name, "refs/")) {
		add_ref(p, name, NULL, false);
		return;
	}
	/* Only the remote knows which of the two it is. */
	for (const char *const *folder = LIST("heads", "tags"); *folder; folder++) {
		const char *own = str_after(str_after(name, *folder), "/");

		add_ref(p, str_fmt(p->s, "refs/%s/%s", *folder, str_or(own, name)), NULL, false);
		js_set(p->s, json_array_get(p->refs, json_array_size(p->refs) - 1), "guessed:b", true);
	}
}

static void add_one(const struct push *p, struct refspec spec)
{
	const char *full = full_name(p, spec.from), *sha = full ? js_str(p->local, full) : NULL;

	if (!sha)
		sha = git_ask(p->s, p->root,
		              LIST("rev-parse", "-q", "--verify", "--end-of-options", spec.from));
	if (!sha || (!spec.to && !full)) {
		p->sight->aim->impossible = str_fmt(p->s, "%s names no branch or tag", spec.from);
		return;
	}
	if (!spec.to)
		spec.to = spec.force || str_among(spec.from, "HEAD @") ? full : usual_destination(p, full);
	if (!str_starts(spec.to, "refs/"))
		spec.to = str_fmt(p->s, "refs/%s/%s", str_starts(full, "refs/tags/") ? "tags" : "heads",
		                  spec.to);
	add_ref(p, spec.to, sha, spec.force);
}

static void add_refspec(const struct push *p, const char *text)
{
	struct refspec spec = refspec_of(p->s, text);

	if (js_is(p->sight->target, "delete"))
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

static bool mirrors(const struct push *p)
{
	return js_is(p->sight->target, "mirror") ||
	       config_bool(p->config, str_fmt(p->s, "remote.%s.mirror", p->remote), false);
}

static strs refspecs_meant(const struct push *p)
{
	const json_t *target = p->sight->target;
	strs specs = js_strs(p->s, js_get(target, "refspecs"));

	if (mirrors(p))
		PUSH(p->s, specs, "+refs/*");
	if (js_is(target, "all"))
		PUSH(p->s, specs, "refs/heads/*");
	if (js_is(target, "tags"))
		PUSH(p->s, specs, "refs/tags/*");
	if (js_is(target, "tags") || js_is(target, "followTags") || mirrors(p))
		p->sight->aim->blurs = CHANGES_TAGS;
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

static int follow_tags(const struct push *p)
{
	const char *sha = js_str(json_array_get(p->refs, 0), "sha"), *name;
	json_t *tags, *id;

	if (!sha ||
	    !(js_is(p->sight->target, "followTags") || config_bool(p->config, "push.followtags", false)))
		return 0;
	TRY(list_refs(&tags, p, LIST(str_fmt(p->s, "--merged=%s", sha), "refs/tags")));
	json_object_foreach(tags, name, id)
		add_ref(p, name, json_string_value(id), false);
	return 0;
}

static int resolve(struct push *p)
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
static void add_effects(const struct push *p, const char *repository)
{
	bool prunes = mirrors(p) || action_has_word(p->sight->action, "--prune");
	json_t *rest = js_object(p->s, "");

	EACH_JSON(ref, p->refs) {
		if (ref_at < MOST_APART)
			js_take(p->s,
			        aim_add(p->sight, LIST("ref", repository, js_str(ref, "ref")),
			                js_str(ref, "sha")),
			        ref, "guessed");
		if (ref_at >= MOST_APART || prunes)
			js_put(p->s, rest, js_str(ref, "ref"), js_get(ref, "sha"));
	}
	if (json_object_size(rest))
		aim_add(p->sight, LIST("refs", repository), canonical_digest(p->s, rest));
}

int aim_push(const struct sight *sight)
{
	scope *s = sight->s;
	const struct repo *repo = repo_find(s, sight->dir);
	const json_t *known = js_get(sight->action, "expect"); /* The Node tool's. */
	struct push p = { s, sight, .root = repo ? repo->root : sight->dir,
		          .branch = js_str(sight->action, "branch"), .refs = js_array(s) };

	sight->aim->depends = CHANGES_REFS | CHANGES_BRANCH;
	TRY(aim_config(&p.config, sight));
	p.remote =
	        str_or(js_str(known, "remote"), str_or(js_str(sight->target, "remote"), default_remote(&p)));

	strs urls = remote_push_urls(s, p.config, p.root, p.remote);

	if (!path_is_dir(sight->dir))
		sight->aim->impossible = "its folder does not exist";
	else if (!urls.len)
		sight->aim->impossible = str_fmt(s, "there is no remote called %s", p.remote);
	else if (js_get(known, "refs"))
		p.refs = js_copy(s, js_get(known, "refs"));
	else if (repo && !js_is(sight->action, "adopted"))
		TRY(resolve(&p));
	if (sight->aim->impossible)
		json_array_clear(p.refs);
	EACH(url, urls) {
		add_effects(&p, remote_identity(s, p.root, *url));
		*url = mask_url(s, *url);
	}
	while (json_array_size(p.refs) > MOST_EXPECTED)
		json_array_remove(p.refs, json_array_size(p.refs) - 1);
	sight->aim->expect =
	        js_object(s, "remote:s urls:l refs:o cwd:s", mask_url(s, p.remote), &urls, p.refs, p.root);
	return 0;
}
