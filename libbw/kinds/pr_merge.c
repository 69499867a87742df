/* gh-pr-merge: merging a pull request. */
#include "kinds/github.h"

struct merge {
	const char *pull;
	bool automatic;
	bool by_branch; /* In what a probe expects: the pull request's number is not known. */
	struct gh_place place;
};
static const struct layout layout =
        LAYOUT(merge, FIELD(merge, pull, "pr", ALWAYS), FIELD(merge, automatic, "auto"),
               FIELD(merge, by_branch, "byBranch"), FIELD_AS(PART, merge, place, "", .of = &gh_place_layout));

static bool read_words(struct command_match *m)
{
	struct merge *stated = m->stated;

	stated->pull = literal_operand(m, 0, "pull request");
	stated->automatic = args_flag(&m->args, "--auto");
	stated->place = gh_read_place(m);
	return !args_flag(&m->args, "--disable-auto");
}

static const struct kind_command commands[] = {
	{ { "gh", "pr merge", GH(GH_TEXT "--subject -A --author-email --match-head-commit") }, read_words },
	{ { 0 } },
};

static int resolve(const struct resolve_ctx *r)
{
	scope *s = r->s;
	const struct merge *stated = r->stated;
	const char *named = stated->pull, *link = named ? strstr(named, "/pull/") : NULL, *where;
	const char *number = link ? link + strlen("/pull/") : str_or(str_after(named, "#"), named);
	const char *branch = str_or(named, r->action->branch);

	if (is_masked(named))
		return 0;
	TRY(gh_repository(&where, r, stated->place,
	                  link ? str_part(s, named, (size_t)(link - named)) : NULL));
	if (link)
		number = str_part(s, number, strspn(number, "0123456789"));
	if (str_is_number(number)) {
		add_effect(r, LIST("merge", where, number + strspn(number, "0")), "merged");
		set_expect(r, &(struct merge){ link ? named : number });
		return 0;
	}
	r->target->depends = CHANGES_BRANCH | CHANGES_PULLS;
	r->target->uses_branch = !named;
	if (!branch)
		return 0;
	json_t *pull = r->cache->online ? gh_ask(s, r->action, stated->place,
	                                         LIST("pr", "view", "--json=number"), branch)
	                                          .json
	                                : NULL;

	number = js_int(pull, "number") ? str_fmt(s, "%lld", (long long)js_int(pull, "number")) : NULL;
	if (number)
		add_effect(r, LIST("merge", where, number), "merged");
	else
		add_effect(r, LIST("merge-of", where, branch), r->action->head);
	set_expect(r, &(struct merge){ str_or(number, branch), .by_branch = !number });
	return 0;
}

static struct probe_result probe(scope *s, const struct action *action, const void *words,
                                 const void *expected)
{
	const struct merge *stated = words, *expect = expected;
	const char *pull = str_or(expect->pull, "");
	struct gh_reply reply =
	        gh_ask(s, action, stated->place, LIST("pr", "view", "--json=state,mergedAt"), pull);
	const char *state = js_str(reply.json, "state");

	if (reply.not_found)
		return probe_says(s, PROBE_ABSENT, "there is no pull request %s", pull);
	if (!state)
		return reply.failure;
	if (str_eq(state, "OPEN") && stated->automatic)
		return probe_says(s, PROBE_UNKNOWN,
		                  "pull request %s is open, and its auto-merge may be queued", pull);
	if (!str_eq(state, "MERGED"))
		return probe_says(s, PROBE_ABSENT, "pull request %s is %s", pull, str_lower(s, state));
	if (expect->by_branch && !gh_since_begun(action, js_str(reply.json, "mergedAt")))
		return probe_says(s, PROBE_ABSENT, "only an older pull request of %s is merged", pull);
	return probe_says(s, PROBE_PRESENT, "pull request %s is merged", pull);
}

static struct delivery delivery(scope *s, const struct action *action, const void *stated, const void *expect)
{
	struct delivery found = delivery_of_head(s, action, stated, expect);
	const char *pull = ((const struct merge *)stated)->pull;

	if (pull && !str_eq(pull, action->branch))
		found.instead = "Check the pull request out, then run `gh pr merge` without naming it";
	return found;
}

const struct kind pr_merge_kind = { "gh-pr-merge", commands, false,    &layout,   &layout,
	                            resolve,       probe,    delivery, gh_trouble };
