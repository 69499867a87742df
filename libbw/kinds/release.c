/* gh-release: making, changing or deleting a release. */
#include "base/hash.h"
#include "base/text.h"
#include "kinds/github.h"

#include <ctype.h>
#include <fnmatch.h>

struct release {
	const char *operation, *tag;
	strs assets;
	bool clobber, removes_tag;
	struct gh_place place;
};
static const struct layout layout =
        LAYOUT(release, FIELD(release, operation, "operation"), FIELD(release, tag, "tag", ALWAYS),
               FIELD(release, assets, "assets", ALWAYS), FIELD(release, clobber, "clobber"),
               FIELD(release, removes_tag, "cleanupTag"),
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
	stated->removes_tag = args_flag(&m->args, "--cleanup-tag --with-tag");
	stated->place = gh_read_place(m);
	return true;
}

/* With no subcommand it releases. */
static bool read_goreleaser(struct command_match *m)
{
	EACH(option, m->args.options)
		if (str_eq(option->name, "--skip") && strstr(str_or(word_text(option->value), ""), "publish"))
			return false;
	return !m->args.operands.len || str_among(operand_text(m, 0), "release r publish continue");
}

static const struct kind_command commands[] = {
	{ { "gh", "release create|new|delete|edit|upload|delete-asset",
	    GH("-t --title -n --notes -F --notes-file --target --tag --discussion-category "
	       "--notes-start-tag") },
	  read_words },
	{ { "glab", "release create|delete|upload",
	    GH("-n --name -N --notes -F --notes-file -r --ref -T --tag-message -m --milestone -a "
	       "--assets-links "
	       "-D --released-at") },
	  read_words },
	{ { "gh", "skill|skills publish", "--tag", NULL, "-h --dry-run --fix" } },
	{ { "goreleaser", NULL, "-f --config --skip -p --parallelism --timeout --release-notes --id", NULL,
	    "--snapshot --skip-publish --prepare -h -v --version" },
	  read_goreleaser,
	  .by_words = true },
	{ { 0 } },
};

static bool read_tool(struct tool_match *m)
{
	struct release *stated = m->stated;

	*stated = (struct release){ tool_name_has(m->tool, "create") ? "create" : "delete",
		                    tool_text(m->s, m->tool, "tag_name tagName tag"),
		                    .place = gh_tool_place(m) };
	return stated->tag && stated->place.repo;
}

static const struct kind_tool tools[] = {
	{ "create_release delete_release", true, read_tool },
	{ "update_release upload_release_asset delete_release_asset", true },
	{ 0 },
};

/* GitHub makes one dot of each run of other characters, and keeps none at the end. Wildcards are spared. */
static const char *stored_name(scope *s, const char *name)
{
	buf stored = { 0 };

	for (; *name; name++)
		if (isalnum((unsigned char)*name) || strchr("-_+@*?", *name))
			buf_char(s, &stored, *name);
		else if (!stored.len || LAST(stored) != '.')
			buf_char(s, &stored, '.');
	return str_part(s, buf_text(&stored), stored.len - str_ends(buf_text(&stored), "."));
}

/* The tag goes too, so pushing it again is no repeat. The slot is the one that git-push gives to a ref. */
static int add_removed_tag(const struct resolve_ctx *r, const char *where, const char *tag)
{
	scope *s = r->s;
	const git_config *config;
	strs repositories = { 0 };

	TRY(resolve_config(&config, r, NULL));
	PUSH(s, repositories, where);
	EACH(setting, *config) {
		const char *name = str_after(setting->key, "remote.");

		if (!str_ends(name, ".url") ||
		    !str_eq(str_lower(s, remote_identity(s, r->dir, setting->value)), where))
			continue;
		strs urls =
		        remote_push_urls(s, config, r->dir, str_part(s, name, strlen(name) - strlen(".url")));

		EACH_OF(url, urls)
			strs_add_once(s, &repositories, remote_identity(s, r->dir, url));
	}
	EACH_OF(repository, repositories)
		add_effect(r, LIST("ref", repository, str_fmt(s, "refs/tags/%s", tag)), NULL)->guessed = true;
	return 0;
}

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

	const char *value = stated->clobber ? r->action->head : operation;
	bool whole = str_among(operation, "create delete");

	if (whole)
		add_effect(r, release, operation);
	for (size_t i = 0; !whole && i < assets.len; i++) {
		const char *asset = assets.at[i], *within = hash_name(r->s, release);

		add_effect(r, LIST("asset", where, tag, stored_name(r->s, asset)), value)->within = within;
		add_former(r, LIST("asset", where, tag, asset), value)->within = within;
	}
	if (stated->removes_tag)
		TRY(add_removed_tag(r, where, tag));
	r->target->depends = stated->clobber ? CHANGES_REFS : 0;
	if (!stated->place.gitlab)
		set_expect(r, &(struct release){ NULL, tag, assets, .place.repo = where });
	return 0;
}

/* A name is still a pattern if the line made the files itself. */
static const json_t *asset_named(scope *s, const json_t *release, const char *name)
{
	EACH_JSON(asset, js_get(release, "assets"))
		if (fnmatch(name, str_or(js_str(asset, "name"), ""), 0) == 0 ||
		    fnmatch(stored_name(s, name), stored_name(s, str_or(js_str(asset, "name"), "")), 0) == 0)
			return asset;
	return NULL;
}

static struct probe_result probe_assets(scope *s, const struct action *action, const struct release *stated,
                                        const json_t *release, const strs *names)
{
	const char *tag = js_str(release, "tagName"), *lacking = NULL;
	bool removes = str_eq(stated->operation, "delete-asset"), some = str_eq(stated->operation, "create");

	EACH(name, *names) {
		const json_t *asset = asset_named(s, release, *name);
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

static const char *describe(scope *s, const struct action *action, const void *words, const void *expected)
{
	const struct release *stated = words, *expect = expected;

	if (!stated->tag || !stated->operation)
		return str_fmt(s, "make or change a release with %s", quoted_command(s, action));
	const char *release =
	        str_fmt(s, "release %s%s", stated->tag,
	                gh_naming(s, " of ", stated->place, expect ? expect->place.repo : NULL));
	const char *files = text_some(s, expect ? &expect->assets : &stated->assets);

	if (str_eq(stated->operation, "upload"))
		return str_fmt(s, "upload %s to %s", files, release);
	if (str_eq(stated->operation, "delete-asset"))
		return str_fmt(s, "delete %s from %s", files, release);
	return str_fmt(s, "%s %s%s", stated->operation, release, stated->removes_tag ? ", and its tag" : "");
}

const struct kind release_kind = { "gh-release", commands, false,         &layout,
	                           &layout,      resolve,  probe,         delivery_of_head,
	                           gh_trouble,   describe, .tools = tools };
