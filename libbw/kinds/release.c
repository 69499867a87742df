/* gh-release: making, changing or deleting a release. */
#include "base/hash.h"
#include "kinds/github.h"

#include <fnmatch.h>

struct release {
	const char *operation, *tag;
	strs assets;
	bool clobber;
	struct gh_place place;
};
static const struct layout layout =
        LAYOUT(release, FIELD(release, operation, "operation"), FIELD(release, tag, "tag", ALWAYS),
               FIELD(release, assets, "assets", ALWAYS), FIELD(release, clobber, "clobber"),
               FIELD_AS(PART, release, place, "", .of = &gh_place_layout));

static bool read_words(struct command_match *m)
{
	struct release *stated = m->stated;

	EACH(word, words_from(m->args.operands, 1)) {
		const char *path = literal_word(m, word, "asset");

		PUSH(m->s, stated->assets,
		     str_part(m->s, path, strcspn(path, "#"))); /* What follows # is only a label. */
	}
	stated->operation = str_eq(m->args.verb, "new") ? "create" : m->args.verb;
	stated->tag = literal_operand(m, 0, "tag");
	stated->clobber = args_flag(&m->args, "--clobber");
	stated->place = gh_read_place(m);
	return true;
}

static const struct kind_command commands[] = {
	{ { "gh", "release create|new|delete|edit|upload|delete-asset",
	    GH("-t --title -n --notes -F --notes-file --target --tag --discussion-category "
	       "--notes-start-tag") },
	  read_words },
	{ { 0 } },
};

static int resolve(const struct resolve_ctx *r)
{
	const struct release *stated = r->stated;
	const char *tag = stated->tag, *operation = stated->operation, *where;
	strs assets = resolve_file_names(r, stated->assets);

	if (!tag || !str_among(operation, "create delete upload delete-asset") || is_masked(tag) ||
	    FIND(name, stated->assets, is_masked(name)))
		return 0;
	TRY(gh_repository(&where, r, stated->place, NULL));
	const char *const *release = LIST("release", where, tag);

	if (str_among(operation, "create delete"))
		add_effect(r, release, operation);
	else
		EACH_OF(asset, assets)
			add_effect(r, LIST("asset", where, tag, asset),
			           stated->clobber ? r->action->head : operation)
			        ->within = hash_name(r->s, release);
	r->target->depends = stated->clobber ? CHANGES_REFS : 0;
	set_expect(r, &(struct release){ NULL, tag, assets });
	return 0;
}

/* A name is still a pattern if the line made the files itself. */
static const json_t *asset_named(const json_t *release, const char *name)
{
	EACH_JSON(asset, js_get(release, "assets"))
		if (js_says(asset, "name", name) || fnmatch(name, str_or(js_str(asset, "name"), ""), 0) == 0)
			return asset;
	return NULL;
}

static struct probe_result probe_assets(scope *s, const struct action *action, const struct release *stated,
                                        const json_t *release, const strs *names)
{
	const char *tag = js_str(release, "tagName"), *lacking = NULL;
	bool removes = str_eq(stated->operation, "delete-asset"), some = str_eq(stated->operation, "create");

	EACH(name, *names) {
		const json_t *asset = asset_named(release, *name);
		bool old = asset && stated->clobber && !gh_since_begun(action, js_str(asset, "createdAt"));
		bool done = removes ? !asset : asset && !old;

		some |= done;
		if (!done)
			lacking = str_fmt(s, "%s %s", asset ? "still has the old" : "exists, without", *name);
	}
	if (lacking)
		return probe_says(s, some ? PROBE_UNKNOWN : PROBE_ABSENT, "release %s %s", tag, lacking);
	return probe_says(s, PROBE_PRESENT, "release %s exists%s", tag,
	                  names->len ? ", with its files as asked" : "");
}

static struct probe_result probe(scope *s, const struct action *action, const void *words,
                                 const void *expected)
{
	const struct release *stated = words, *expect = expected;
	const char *tag = str_or(expect->tag, ""), *operation = stated->operation;
	struct gh_reply reply = gh_ask(s, action, stated->place,
	                               LIST("release", "view", "--json=tagName,isDraft,assets"), tag);
	bool deletes = str_eq(operation, "delete");

	if (reply.not_found)
		return probe_says(s, deletes ? PROBE_PRESENT : PROBE_ABSENT, "there is no release %s", tag);
	if (!js_str(reply.json, "tagName"))
		return reply.failure;
	if (deletes)
		return probe_says(s, PROBE_ABSENT, "release %s exists", tag);
	/* gh makes a draft, uploads the files to it, and only then publishes it. */
	if (str_eq(operation, "create") && js_is(reply.json, "isDraft") &&
	    !action_has_word(action, "-d --draft --draft=true"))
		return probe_says(s, PROBE_UNKNOWN, "release %s was left as a draft", tag);
	return probe_assets(s, action, stated, reply.json, &expect->assets);
}

const struct kind release_kind = { "gh-release", commands,         false,     &layout, &layout, resolve,
	                           probe,        delivery_of_head, gh_trouble };
