/* gh-pr-create: opening a pull request, or one of GitLab's merge requests. */
#include "kinds/github.h"

struct new_pull {
	const char *head, *base;
	const char *local; /* In what a probe expects: the branch here, if its name is not the head's. */
	struct gh_place place;
};
static const struct layout layout =
        LAYOUT(new_pull, FIELD(new_pull, head, "head", ALWAYS), FIELD(new_pull, base, "base"),
               FIELD(new_pull, local, "local"), FIELD_AS(PART, new_pull, place, "", .of = &gh_place_layout));

static bool read_words(struct command_match *m)
{
	struct new_pull *stated = m->stated;

	stated->place = gh_read_place(m);
	bool gitlab = stated->place.gitlab;

	stated->head =
	        literal_word(m, args_value(&m->args, gitlab ? "-s --source-branch" : "-H --head"), "branch");
	stated->base =
	        literal_word(m, args_value(&m->args, gitlab ? "-b --target-branch" : "-B --base"), "base");
	return true;
}

#define CREATE "-R --repo -H --head -a --assignee -l --label -m --milestone --reviewer --template "

static const struct kind_command commands[] = {
	{ { "gh", "pr create|new", CREATE GH_TEXT "-B --base -p --project -r -T --recover", NULL,
	    "-h --dry-run -w --web" },
	  read_words },
	{ { "glab", "mr create|new",
	    CREATE "-t --title -d --description -s --source-branch -b --target-branch -i --related-issue",
	    NULL, "-h -w --web" },
	  read_words },
	{ { 0 } },
};

static bool read_tool(struct tool_match *m)
{
	struct new_pull *stated = m->stated;

	*stated = (struct new_pull){ tool_text(m->s, m->tool, "head source_branch sourceBranch"),
		                     tool_text(m->s, m->tool, "base target_branch targetBranch"),
		                     .place = gh_tool_place(m) };
	return stated->head && stated->place.repo;
}

static const struct kind_tool tools[] = { { "create_pull_request create_merge_request", true, read_tool },
	                                  { 0 } };

static const char *commit_of(const struct resolve_ctx *r, const char *ref)
{
	return git_ask(r->s, r->dir, LIST("rev-parse", "-q", "--verify", ref));
}

/* With no --head, gh takes the branch that the one checked out tracks, if that holds its commit. */
static int tracked_head(const char **head, const struct resolve_ctx *r)
{
	struct gh_upstream upstream;

	TRY(gh_upstream(&upstream, r, *head));
	if (upstream.branch && !str_eq(upstream.branch, *head) &&
	    str_eq(r->action->head,
	           commit_of(r, str_fmt(r->s, "refs/remotes/%s/%s", upstream.remote, upstream.branch))))
		*head = upstream.branch;
	return 0;
}

static int usual_base(const char **out, const struct resolve_ctx *r, const char *branch)
{
	const git_config *config;

	TRY(resolve_config(&config, r, NULL));
	*out = config_get(config, str_fmt(r->s, "branch.%s.gh-merge-base", branch));
	*out = *out ? *out : gh_default_branch(r);
	return 0;
}

static int resolve(const struct resolve_ctx *r)
{
	const struct new_pull *stated = r->stated;
	const char *owner = stated->head ? strchr(stated->head, ':') : NULL;
	const char *local = owner ? owner + 1 : str_or(stated->head, r->action->branch);
	const char *head = local, *base = stated->base, *commit = r->action->head, *where;

	if (is_masked(stated->head))
		return 0;
	r->target->depends = CHANGES_REFS | CHANGES_BRANCH;
	r->target->uses_branch = !stated->head;
	if (!local)
		return 0;
	TRY(gh_repository(&where, r, stated->place, NULL));
	if (!stated->head && !stated->place.gitlab)
		TRY(tracked_head(&head, r));
	if (!base)
		TRY(usual_base(&base, r, local));
	if (!str_eq(local, r->action->branch))
		commit = commit_of(r, str_fmt(r->s, "refs/heads/%s", local));
	add_effect(r, LIST("pull-request", where, head, str_or(base, "")), commit);
	add_former(r, LIST("pull-request", where, local), commit);
	if (gh_can_ask(stated->place))
		set_expect(r,
		           &(struct new_pull){ head, base, str_eq(local, head) ? NULL : local, { where } });
	return 0;
}

static struct probe_result probe(scope *s, const struct action *action, const void *words, const void *expect)
{
	const struct new_pull *stated = words;
	const char *head = str_or(((const struct new_pull *)expect)->head, "");
	struct gh_reply reply =
	        gh_ask(s, action, stated->place,
	               stated->place.gitlab ? LIST("mr", "list", str_fmt(s, "--source-branch=%s", head),
	                                           "--all", "--output=json")
	                                    : LIST("pr", "list", str_fmt(s, "--head=%s", head), "--state=all",
	                                           "--json=number,createdAt,baseRefName"),
	               NULL);

	if (!json_is_array(reply.json))
		return reply.failure;
	EACH_JSON(pull, reply.json) {
		const char *base = str_or(js_str(pull, "baseRefName"), js_str(pull, "target_branch"));

		if (gh_since_begun(action, str_or(js_str(pull, "createdAt"), js_str(pull, "created_at"))) &&
		    (!stated->base || !base || str_eq(base, stated->base)))
			return probe_says(s, PROBE_PRESENT, "pull request %s was opened",
			                  str_or(gh_number(s, pull), "0"));
	}
	return probe_says(s, PROBE_ABSENT, "%s has no %spull request", head,
	                  json_array_size(reply.json) ? "new " : "");
}

static struct delivery delivery(scope *s, const struct action *action, const void *stated,
                                const void *expected)
{
	const struct new_pull *expect = expected;
	struct delivery found = delivery_of_head(s, action, stated, expect);

	if (expect && found.commits.len)
		found.commits.at[0] = str_fmt(s, "refs/heads/%s", str_or(expect->local, expect->head));
	return found;
}

static const char *describe(scope *s, const struct action *action, const void *words, const void *expected)
{
	const struct new_pull *stated = words, *known = expected ? expected : words;

	if (!known->head)
		return str_fmt(s, "open a %s with %s", gh_noun(stated->place), quoted_command(s, action));
	return str_fmt(s, "open a %s from %s%s%s%s", gh_noun(stated->place), known->head,
	               known->base ? " to " : "", str_or(known->base, ""),
	               gh_naming(s, " in ", stated->place, expected ? known->place.repo : NULL));
}

const struct kind pr_create_kind = { "gh-pr-create", commands, false,          &layout,
	                             &layout,        resolve,  probe,          delivery,
	                             gh_trouble,     describe, .tools = tools, .names_branch = true };
