/* gh-pr-create: opening a pull request. */
#include "kinds/github.h"

struct new_pull {
	const char *head;
	struct gh_place place;
};
static const struct layout layout = LAYOUT(new_pull, FIELD(new_pull, head, "head", ALWAYS),
                                           FIELD_AS(PART, new_pull, place, "", .of = &gh_place_layout));

static bool read_words(struct command_match *m)
{
	struct new_pull *stated = m->stated;

	stated->head = literal_word(m, args_value(&m->args, "-H --head"), "branch");
	stated->place = gh_read_place(m);
	return true;
}

static const struct kind_command commands[] = {
	{ { "gh", "pr create|new",
	    "-R --repo " GH_TEXT
	    "-B --base -H --head -a --assignee -l --label -m --milestone -p --project -r --reviewer "
	    "-T --template --recover",
	    NULL, "-h --dry-run -w --web" },
	  read_words },
	{ { 0 } },
};

static int resolve(const struct resolve_ctx *r)
{
	const struct new_pull *stated = r->stated;
	const char *owner = stated->head ? strchr(stated->head, ':') : NULL;
	const char *head = owner ? owner + 1 : str_or(stated->head, r->action->branch),
	           *commit = r->action->head, *where;

	if (is_masked(stated->head))
		return 0;
	r->target->depends = CHANGES_REFS | CHANGES_BRANCH;
	r->target->uses_branch = !stated->head;
	if (!head)
		return 0;
	TRY(gh_repository(&where, r, stated->place, NULL));
	if (!str_eq(head, r->action->branch))
		commit = git_ask(r->s, r->dir,
		                 LIST("rev-parse", "-q", "--verify", str_fmt(r->s, "refs/heads/%s", head)));
	add_effect(r, LIST("pull-request", where, head), commit);
	set_expect(r, &(struct new_pull){ head });
	return 0;
}

static struct probe_result probe(scope *s, const struct action *action, const void *stated,
                                 const void *expect)
{
	const char *head = str_or(((const struct new_pull *)expect)->head, "");
	struct gh_reply reply = gh_ask(
	        s, action, ((const struct new_pull *)stated)->place,
	        LIST("pr", "list", str_fmt(s, "--head=%s", head), "--state=all", "--json=number,createdAt"),
	        NULL);

	if (!json_is_array(reply.json))
		return reply.failure;
	EACH_JSON(pull, reply.json)
		if (gh_since_begun(action, js_str(pull, "createdAt")))
			return probe_says(s, PROBE_PRESENT, "pull request %lld was opened",
			                  (long long)js_int(pull, "number"));
	return probe_says(s, PROBE_ABSENT, "%s has no %spull request", head,
	                  json_array_size(reply.json) ? "new " : "");
}

static struct delivery delivery(scope *s, const struct action *action, const void *stated, const void *expect)
{
	struct delivery found = delivery_of_head(s, action, stated, expect);

	if (expect && found.commits.len)
		found.commits.at[0] = str_fmt(s, "refs/heads/%s", ((const struct new_pull *)expect)->head);
	return found;
}

const struct kind pr_create_kind = { "gh-pr-create", commands, false,    &layout,   &layout,
	                             resolve,        probe,    delivery, gh_trouble };
