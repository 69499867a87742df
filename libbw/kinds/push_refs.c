/* Which refs of which repository a push sets, by git's own rules. */
#include "base/canonical.h"
#include "base/text.h"
#include "kinds/push.h"

enum { MOST_APART = 16, MOST_EXPECTED = 256, MOST_FORCED_ASKED = 4 };

struct push {
	scope *s;
	const struct resolve_ctx *r;
	const struct push_words *words;
	const git_config *config;
	const char *root, *remote, *branch;
	json_t *local; /* Full name to id, newest first. */
	ref_list refs;
	bool doubtful;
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

static const char *tracked_at(const struct push *p, const char *ref)
{
	const char *branch = str_after(ref, "refs/heads/");

	return branch ? js_str(p->local, str_fmt(p->s, "refs/remotes/%s/%s", p->remote, branch)) : NULL;
}

static struct pushed_ref *add_ref(struct push *p, const char *ref, const char *source, const char *sha,
                                  bool force)
{
	const char *was = tracked_at(p, ref);
	bool before = p->r->action->binding == BIND_NOW;

	/* The local branch has moved on since; only git's note of the remote says what was pushed. */
	if (p->r->action->binding == BIND_OBSCURED && sha && was)
		sha = was;
	force |= p->words->force;
	PUSH(p->s, p->refs,
	     COPY(p->s, (struct pushed_ref){ ref, sha, force || before ? was : NULL, force, .source = source,
	                                     .current = before && sha && str_eq(sha, was) }));
	return LAST(p->refs);
}

/* A NULL @p ref is any. */
static void add_traits(struct push *p, const char *ref, bool force, enum tristate deletes)
{
	const char *branch = !ref                       ? NULL
	                     : str_starts(ref, "refs/") ? str_or(str_after(ref, "refs/heads/"), "")
	                                                : ref;
	enum tristate tags = str_starts(ref, "refs/tags/") ? YES : str_starts(ref, "refs/") ? NO : MAYBE;

	PUSH(p->s, p->r->target->traits,
	     (struct traits){ branch, .force = force || p->words->force ? YES : NO, deletes, tags,
	                      p->words->no_verify ? YES : NO });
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
			add_ref(p, ref, name, json_string_value(sha), force);
	}
}

static const char *full_name(struct push *p, const char *name)
{
	if (str_among(name, "HEAD @") || str_eq(name, CURRENT_BRANCH)) {
		p->r->target->uses_branch = true;
		return p->branch ? str_fmt(p->s, "refs/heads/%s", p->branch) : NULL;
	}
	for (const char *const *prefix = LIST("", "refs/", "refs/tags/", "refs/heads/"); *prefix; prefix++) {
		const char *full = str_fmt(p->s, "%s%s", *prefix, name);

		if (js_get(p->local, full))
			return full;
	}
	/* The line may be about to make it. */
	return str_eq(name, p->branch) ? str_fmt(p->s, "refs/heads/%s", name) : NULL;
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
static const char *usual_destination(struct push *p, const char *full, bool *force)
{
	strs configured = configured_refspecs(p);

	EACH(text, configured) {
		struct refspec spec = refspec_of(p->s, *text);
		const char *to = spec.to ? mapped(p->s, spec.from, spec.to, full) : NULL;

		if (to) {
			*force = spec.force;
			return to;
		}
	}
	if (str_among(config_get(p->config, "push.default"), "upstream tracking"))
		return str_or(setting(p, "branch", str_after(full, "refs/heads/"), "merge"), full);
	return full;
}

static void add_delete(struct push *p, const char *name)
{
	if (str_starts(name, "refs/")) {
		add_ref(p, name, NULL, NULL, false);
		return;
	}
	/* Only the remote knows which of the two it is. */
	for (const char *const *folder = LIST("heads", "tags"); *folder; folder++) {
		const char *own = str_after(str_after(name, *folder), "/");

		add_ref(p, str_fmt(p->s, "refs/%s/%s", *folder, str_or(own, name)), NULL, NULL, false)
		        ->guessed = true;
	}
}

/* A name that neither side has yet is of the same sort as its source. */
static const char *qualified(const struct push *p, const char *name, const char *source)
{
	const char *branch = str_fmt(p->s, "refs/heads/%s", name), *tag = str_fmt(p->s, "refs/tags/%s", name);

	if (str_starts(name, "refs/"))
		return name;
	const char *under_refs = str_fmt(p->s, "refs/%s", name);

	/* As in heads/main. */
	if (tracked_at(p, under_refs) || js_get(p->local, under_refs))
		return under_refs;
	return !tracked_at(p, branch) && (str_starts(source, "refs/tags/") || js_get(p->local, tag)) ? tag
	                                                                                             : branch;
}

/* The remote's refs decide what a short name means. Only force moves a tag that we do not know of. */
static void weigh_short_name(struct push *p, const struct pushed_ref *ref, const char *name)
{
	const char *branch = str_fmt(p->s, "refs/heads/%s", name);

	p->doubtful |= !str_eq(ref->name, branch) || (ref->force && !tracked_at(p, branch));
	if (str_starts(ref->name, "refs/tags/") && str_starts(ref->source, "refs/heads/"))
		add_traits(p, branch, ref->force, NO);
}

static void add_one(struct push *p, struct refspec spec)
{
	const char *full = full_name(p, spec.from), *sha = full ? js_str(p->local, full) : NULL,
	           *to = spec.to;

	if (!sha)
		sha = git_ask(p->s, p->root,
		              LIST("rev-parse", "-q", "--verify", "--end-of-options", spec.from));
	if (!to && full)
		to = spec.force || str_among(spec.from, "HEAD @") ? full
		                                                  : usual_destination(p, full, &spec.force);
	if (sha && to) {
		struct pushed_ref *ref =
		        add_ref(p, qualified(p, to, full), str_or(full, spec.from), sha, spec.force);

		ref->may_be_tag = !str_starts(to, "refs/");
		if (ref->may_be_tag)
			weigh_short_name(p, ref, to);
		return;
	}
	p->r->target->impossible = str_fmt(p->s, "%s names no branch or tag", spec.from);
	bool any = str_among(str_lower(p->s, spec.from), "head @") || str_eq(spec.from, CURRENT_BRANCH);

	add_traits(p, to ? qualified(p, to, full) : any ? NULL : spec.from, spec.force, NO);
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
	else
		add_one(p, spec);
}

static void leave_out(struct push *p, const char *pattern)
{
	for (size_t i = p->refs.len; i--;)
		if (mapped(p->s, pattern, pattern, str_or(p->refs.at[i]->name, "")))
			REMOVE(p->refs, p->refs.at[i]);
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

/* git adds the annotated tags in the history of whatever the remote will have, pushed now or not. */
static int follow_tags(struct push *p)
{
	const char *tracking = str_fmt(p->s, "refs/remotes/%s/", p->remote), *name;
	strs which = { 0 };
	json_t *tags, *id;

	if (!p->refs.len || p->words->no_follow_tags ||
	    !(p->words->follow_tags || config_bool(p->config, "push.followtags", false)))
		return 0;
	EACH_OF(ref, p->refs)
		if (ref->sha && which.len < MOST_EXPECTED)
			strs_add_once(p->s, &which, str_fmt(p->s, "--merged=%s", ref->sha));
	json_object_foreach(p->local, name, id)
		if (str_starts(name, tracking) && which.len < MOST_EXPECTED)
			strs_add_once(p->s, &which, str_fmt(p->s, "--merged=%s", json_string_value(id)));
	if (!which.len)
		return 0;
	PUSH(p->s, which, "refs/tags");
	TRY(list_refs(&tags, p, which.at));
	json_object_foreach(tags, name, id)
		if (!FIND(ref, p->refs, str_eq(ref->name, name))) {
			add_ref(p, name, name, json_string_value(id), false);
			p->doubtful = true;
		}
	return 0;
}

static int resolve_refs(struct push *p)
{
	TRY(list_refs(&p->local, p, NULL));
	strs specs = refspecs_meant(p);

	EACH_OF(spec, specs)
		if (*spec != '^')
			add_refspec(p, spec);
	EACH_OF(spec, specs)
		if (*spec == '^')
			leave_out(p, spec + 1);
	p->doubtful |= specs.len > 1;
	return follow_tags(p);
}

/*
 * A record stays small: past the first few refs, the rest make one effect. Where it deletes what it does
 * not name, the whole set is an effect too.
 */
void push_add_effects(const struct resolve_ctx *r, ref_list refs, const char *repository, bool prunes)
{
	json_t *rest = js_object(r->s, "");

	for (size_t i = 0; i < refs.len; i++) {
		const struct pushed_ref *ref = refs.at[i];

		if (i < MOST_APART)
			add_effect(r, LIST("ref", repository, ref->name), ref->sha)->guessed = ref->guessed;
		if (i >= MOST_APART || prunes)
			js_put(r->s, rest, ref->name, js_text(r->s, ref->sha));
	}
	if (json_object_size(rest))
		add_effect(r, LIST("refs", repository), canonical_digest(r->s, rest));
}

/* Of the two that a deletion may mean, one is unlikely if only the other is known here. */
static bool is_unlikely(const struct push *p, const struct pushed_ref *ref)
{
	const char *tag = str_after(ref->name, "refs/tags/"), *branch = str_after(ref->name, "refs/heads/");

	if (!ref->guessed)
		return false;
	return tag ? !js_get(p->local, ref->name) && tracked_at(p, str_fmt(p->s, "refs/heads/%s", tag))
	           : !tracked_at(p, ref->name) && js_get(p->local, str_fmt(p->s, "refs/tags/%s", branch));
}

static void describe_to_rules(struct push *p, const strs *urls, bool prunes)
{
	struct target *target = p->r->target;

	EACH_OF(ref, p->refs)
		if (!is_unlikely(p, ref))
			add_traits(p, ref->name, ref->force, ref->sha ? NO : YES);
	if (prunes)
		add_traits(p, NULL, mirrors(p), MAYBE);
	if (!target->traits.len)
		add_traits(p, p->words->tags ? "refs/tags/" : NULL, false, NO);
	EACH(traits, target->traits) {
		traits->remote = p->remote;
		traits->url = urls->len ? remote_identity(p->s, p->root, urls->at[0]) : NULL;
	}
	target->repeats_harmlessly = !prunes && !FIND(ref, p->refs, ref->force || !ref->sha);
	target->scratch = urls->len && !FIND(url, *urls, !remote_is_scratch(p->s, p->config, p->root, url));
}

static int64_t count_dropped(const struct push *p, const strs *urls)
{
	const char *url = p->r->cache->online && !p->words->lease_only && urls->len ? urls->at[0] : NULL;
	int64_t dropped = 0;
	size_t asked = 0;

	EACH_OF(ref, p->refs)
		if (ref->force && ref->sha && ref->source && str_starts(ref->name, "refs/heads/") &&
		    p->r->action->binding == BIND_NOW)
			dropped += push_count_dropped(p->s, p->root,
			                              ++asked <= MOST_FORCED_ASKED ? url : NULL, ref);
	return dropped;
}

int push_resolve(const struct resolve_ctx *r)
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
	bool prunes = mirrors(&p) || p.words->prunes || action_has_word(r->action, "--prune");

	describe_to_rules(&p, &urls, prunes);
	if (r->target->impossible)
		p.refs = (ref_list){ 0 };
	int64_t dropped = count_dropped(&p, &urls);

	r->target->drops_commits = dropped;
	/* It may push the submodules and nothing else. */
	bool recurses = config_get(p.config, "push.recursesubmodules") ||
	                FIND(word, r->action->argv, str_starts(word, "--recu"));

	p.doubtful |= p.words->unusual || urls.len > 1 || (p.refs.len > 1 && !p.refs.at[0]->guessed);
	EACH(url, urls) {
		push_add_effects(r, p.refs, remote_identity(s, p.root, *url), prunes);
		*url = mask_url(s, *url);
	}
	if (p.refs.len > MOST_EXPECTED)
		p.refs.at[p.refs.len = MOST_EXPECTED] = NULL;
	set_expect(r, &(struct pushed){ mask_url(s, p.remote), p.root, urls, p.refs, dropped,
	                                (recurses || (p.doubtful && !prunes)) && p.refs.len &&
	                                        p.refs.len < MOST_EXPECTED });
	return 0;
}
