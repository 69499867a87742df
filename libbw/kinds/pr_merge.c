/* gh-pr-merge: merging a pull request, or one of GitLab's merge requests. */
#include "kinds/github.h"

#define QUEUED "queued"

struct merge {
	const char *pull;
	bool automatic;
	bool direct;    /* It merges at once or fails, and never joins a queue. */
	bool by_branch; /* In what a probe expects: the pull request's number is not known. */
	struct gh_place place;
};
static const struct layout layout =
        LAYOUT(merge, FIELD(merge, pull, "pr", ALWAYS), FIELD(merge, automatic, "auto"),
               FIELD(merge, direct, "direct"), FIELD(merge, by_branch, "byBranch"),
               FIELD_AS(PART, merge, place, "", .of = &gh_place_layout));

static bool read_words(struct command_match *m)
{
	struct merge *stated = m->stated;

	stated->pull = literal_operand(m, 0, "pull request");
	stated->automatic = args_flag(&m->args, "--auto --auto-merge --when-pipeline-succeeds");
	stated->direct = args_flag(&m->args, "--admin");
	stated->place = gh_read_place(m);
	return !args_flag(&m->args, "--disable-auto");
}

/* PUT repos/OWNER/REPO/pulls/N/merge, or projects/PROJECT/merge_requests/N/merge. */
static bool read_api(struct command_match *m)
{
	const char *endpoint = operand_text(m, 0);
	strs parts = strs_split(m->s, str_part(m->s, endpoint, strcspn(endpoint, "?")), "/");
	const char *method = str_lower(m->s, str_or(word_text(args_value(&m->args, "-X --method")), ""));
	struct merge *stated = m->stated;

	if (parts.len < 5 || !str_eq(LAST(parts), "merge") || !str_eq(method, "put") ||
	    !str_among(parts.at[parts.len - 3], "pulls merge_requests"))
		return false;
	const char *owner = parts.at[parts.len - 5], *repo = parts.at[parts.len - 4];
	const struct sh_word *host = args_value(&m->args, "--hostname");

	literal_operand(m, 0, "pull request");
	*stated = (struct merge){ parts.at[parts.len - 2], .place = gh_read_place(m) };
	stated->direct = !stated->place.gitlab;
	stated->place.host = host ? literal_word(m, host, "host") : stated->place.host;
	/* `{repo}` and `:id` stand for the repository that is checked out. */
	if (!strchr("{:", *repo))
		stated->place.repo = stated->place.gitlab ? gitlab_project(m->s, repo)
		                                          : str_fmt(m->s, "%s/%s", owner, repo);
	return true;
}

/* GraphQL names the pull request by an id that only the server can read. */
static bool read_mutation(struct command_match *m)
{
	const char *text = str_part(m->s, str_or(m->command->node->source, ""), m->command->node->source_len);

	EACH_OF(redirect, m->command->node->redirects)
		text = redirect->kind == SH_TEXT ? redirect->word.text : text;
	return strstr(text, "mutation") &&
	       (strstr(text, "mergePullRequest") || strstr(text, "enablePullRequestAutoMerge") ||
	        strstr(text, "enqueuePullRequest") || strstr(text, "mergeRequestAccept"));
}

static const struct kind_command commands[] = {
	{ { "gh", "pr merge", GH(GH_TEXT "--subject -A --author-email --match-head-commit") }, read_words },
	{ { "glab", "mr merge|accept", GH("-m --message --squash-message --sha") }, read_words },
	{ { "gh glab", "api", GH_API }, read_api },
	{ { "gh glab", "api graphql|/graphql", GH_API }, read_mutation, .by_words = true },
	{ { 0 } },
};

static bool read_tool(struct tool_match *m)
{
	struct merge *stated = m->stated;

	*stated = (struct merge){
		tool_text(m->s, m->tool,
		          "pullNumber pull_number merge_request_iid mergeRequestIid pr_number"),
		.automatic = tool_name_has(m->tool, "auto"), .place = gh_tool_place(m)
	};
	stated->direct = !stated->automatic && !stated->place.gitlab;
	return stated->pull && stated->place.repo;
}

static const struct kind_tool tools[] = {
	{ "merge_pull_request merge_merge_request accept_merge_request enable_auto_merge", true, read_tool },
	{ 0 },
};

/*
 * What gh looks up when it is given no pull request: the one that the branch was checked out from, or that of
 * the branch which it tracks. That is OWNER:BRANCH in a fork.
 */
static int tracked_pull(const char **out, const struct resolve_ctx *r, const char *where)
{
	struct gh_upstream upstream;

	TRY(gh_upstream(&upstream, r, r->action->branch));
	const char *number = str_after(upstream.ref, "refs/pull/");
	const char *branch = str_or(upstream.branch, r->action->branch);
	strs fork = strs_split(r->s, str_eq(upstream.repository, where) ? NULL : upstream.repository, "/");

	if (number)
		*out = str_part(r->s, number, strcspn(number, "/"));
	else
		*out = fork.len == 3 && *upstream.repository != '/'
		               ? str_fmt(r->s, "%s:%s", fork.at[1], branch)
		               : branch;
	return 0;
}

static struct gh_reply view(scope *s, const struct action *action, struct gh_place place, const char *fields,
                            const char *pull)
{
	return gh_ask(s, action, place,
	              place.gitlab ? LIST("mr", "view", "--output=json")
	                           : LIST("pr", "view", str_fmt(s, "--json=%s", fields)),
	              pull);
}

static void add_merge(const struct resolve_ctx *r, const char *where, const char *number, const char *pull)
{
	const struct merge *stated = r->stated;

	while (str_starts(number, "0"))
		number++;
	add_effect(r, LIST("merge", where, number), "merged");
	if (gh_can_ask(stated->place))
		set_expect(r, &(struct merge){ pull, .place.repo = where });
}

static int resolve_branch(const struct resolve_ctx *r, const char *where)
{
	const struct merge *stated = r->stated;
	const char *branch = str_or(stated->pull, r->action->branch), *meant = branch;

	r->target->depends = CHANGES_BRANCH | CHANGES_PULLS;
	r->target->uses_branch = !stated->pull;
	if (!branch)
		return 0;
	if (!stated->pull && !stated->place.gitlab)
		TRY(tracked_pull(&meant, r, where));
	const char *number = str_is_number(meant) ? meant : NULL;

	if (!number && r->cache->online) {
		const json_t *pull = view(r->s, r->action, stated->place, "number", meant).json;

		number = gh_number(r->s, pull);
	}
	if (number) {
		add_merge(r, where, number, number);
		return 0;
	}
	add_effect(r, LIST("merge-of", where, branch), r->action->head);
	set_expect(r, &(struct merge){ meant, .by_branch = true, .place.repo = where });
	return 0;
}

static int resolve(const struct resolve_ctx *r)
{
	scope *s = r->s;
	const struct merge *stated = r->stated;
	const char *marker = stated->place.gitlab ? "/-/merge_requests/" : "/pull/";
	const char *named = stated->pull, *link = named ? strstr(named, marker) : NULL, *where;
	const char *number = link ? link + strlen(marker) : named ? named + strspn(named, "#!") : NULL;

	if (is_masked(named))
		return 0;
	TRY(gh_repository(&where, r, stated->place,
	                  link ? str_part(s, named, (size_t)(link - named)) : NULL));
	if (link)
		number = str_part(s, number, strspn(number, "0123456789"));
	if (!str_is_number(number))
		return resolve_branch(r, where);
	add_merge(r, where, number, link ? named : number);
	return 0;
}

/* The command has done its work, but the pull request is not merged, so merging it is no repeat. */
static struct probe_result queued(scope *s, const struct action *action, const char *pull)
{
	struct probe_result result =
	        probe_says(s, PROBE_PRESENT, "pull request %s is queued, and not merged yet", pull);

	EACH_OF(effect, action->effects)
		PUSH(s, result.effects, COPY(s, (struct effect){ effect->slot, QUEUED }));
	return result;
}

/* `gh pr view` does not show the merge queue. NULL if GitHub gives no answer. */
static const json_t *ask_queue(scope *s, const struct action *action, struct gh_place place, const char *id)
{
	static const char query[] =
	        "--raw-field=query=query PullRequestQueue($id: ID!) { node(id: $id) { "
	        "... on PullRequest { isInMergeQueue autoMergeRequest { enabledAt } } } }";
	struct gh_reply reply =
	        gh_ask(s, action, (struct gh_place){ .host = place.host },
	               LIST("api", "graphql", str_fmt(s, "--raw-field=id=%s", str_or(id, "")), query), NULL);

	return js_at(reply.json, "data.node");
}

static struct probe_result probe_open(scope *s, const struct action *action, const struct merge *stated,
                                      const char *name, const json_t *pull)
{
	struct gh_place place = stated->place;
	strs url = strs_split(s, js_str(pull, "url"), "/");

	if (action->ended_well)
		return queued(s, action, name);
	place.host = url.len > 1 ? url.at[1] : place.host;

	const json_t *answer = place.gitlab ? pull : ask_queue(s, action, place, js_str(pull, "id"));

	if (js_is(answer, "isInMergeQueue") || js_get(js_get(answer, "autoMergeRequest"), "enabledAt") ||
	    js_is(answer, "merge_when_pipeline_succeeds"))
		return queued(s, action, name);
	if (!json_is_object(answer) && stated->automatic)
		return probe_says(s, PROBE_UNKNOWN,
		                  "pull request %s is open, and its auto-merge may be queued", name);
	return probe_says(s, PROBE_ABSENT, "pull request %s is open", name);
}

static struct probe_result probe(scope *s, const struct action *action, const void *words,
                                 const void *expected)
{
	const struct merge *stated = words, *expect = expected;
	const char *name = str_or(expect->pull, "");
	struct gh_reply reply = view(s, action, stated->place, "state,mergedAt,id,url", name);
	const char *state = js_str(reply.json, "state") ? str_lower(s, js_str(reply.json, "state")) : NULL;
	const char *merged = str_or(js_str(reply.json, "mergedAt"), js_str(reply.json, "merged_at"));

	if (str_among(state, "open opened locked"))
		return probe_open(s, action, stated, name, reply.json);
	/* The hook may lack the agent's sign-in. That must not hold up all else after each merge. */
	if (!state && action->ended_well)
		return stated->automatic
		               ? queued(s, action, name)
		               : probe_says(s, PROBE_PRESENT, "it ended well, and %s", reply.failure.detail);
	if (reply.not_found)
		return probe_says(s, PROBE_ABSENT, "there is no pull request %s", name);
	if (!state)
		return reply.failure;
	if (!str_eq(state, "merged"))
		return probe_says(s, PROBE_ABSENT, "pull request %s is %s", name, state);
	if (expect->by_branch && !gh_since_begun(action, merged))
		return probe_says(s, PROBE_ABSENT, "only an older pull request of %s is merged", name);
	return probe_says(s, PROBE_PRESENT, "pull request %s is merged", name);
}

/* Where the base branch has a merge queue, the same words and the same exit code mean "queued". */
static bool needs_probe(const struct action *action, const void *stated, const void *expect)
{
	(void)expect;
	(void)action;
	return !((const struct merge *)stated)->direct;
}

static struct delivery delivery(scope *s, const struct action *action, const void *stated, const void *expect)
{
	struct delivery found = delivery_of_head(s, action, stated, expect);
	const struct merge *merge = stated;

	if ((merge->pull && !str_eq(merge->pull, action->branch)) || !json_object_size(action->stated))
		found.instead =
		        str_fmt(s, "Check the pull request out, then run `%s merge` without naming it",
		                merge->place.gitlab ? "glab mr" : "gh pr");
	return found;
}

static const char *describe(scope *s, const struct action *action, const void *words, const void *expected)
{
	const struct merge *stated = words, *expect = expected;
	const char *pull = expect ? expect->pull : stated->pull, *noun = gh_noun(stated->place);
	const char *where = gh_naming(s, " of ", stated->place, expect ? expect->place.repo : NULL);
	bool queues = FIND(effect, action->effects, str_eq(effect->value, QUEUED)) ||
	              (stated->automatic && action->status != BW_OUTCOME_SUCCESS);

	if (!pull)
		return str_fmt(s, "merge a %s with %s", noun, quoted_command(s, action));
	const char *which = strstr(pull, "://")   ? pull
	                    : str_is_number(pull) ? str_fmt(s, "%s %s%s", noun, pull, where)
	                                          : str_fmt(s, "the %s from %s%s", noun, pull, where);

	return str_fmt(s, queues ? "queue %s to be merged" : "merge %s", which);
}

const struct kind pr_merge_kind = { "gh-pr-merge",
	                            commands,
	                            false,
	                            &layout,
	                            &layout,
	                            resolve,
	                            probe,
	                            delivery,
	                            gh_trouble,
	                            describe,
	                            .tools = tools,
	                            .needs_probe = needs_probe,
	                            .names_branch = true };
