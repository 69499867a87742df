/* What the policy asks of the content that an action delivers: fresh evidence, and a review. */
#include "gate/evidence.h"
#include "gate/reading.h"

enum { MOST_JUDGED = 8 };

/* Each branch, and each tag that is not merely history of something else in the push. */
static strs commits_pushed(scope *s, const json_t *expect)
{
	strs commits = { 0 }, all = { 0 }, args = strs_split(s, "merge-base --independent", " ");

	EACH_JSON(ref, js_get(expect, "refs")) {
		if (!js_str(ref, "sha") || str_starts(js_str(ref, "ref"), "refs/notes/"))
			continue;
		strs_add_once(s, &all, js_str(ref, "sha"));
		if (str_starts(js_str(ref, "ref"), "refs/heads/"))
			strs_add_once(s, &commits, js_str(ref, "sha"));
	}
	if (all.len == commits.len)
		return commits;
	strs_add_all(s, &args, all.at);

	const char *answer = git_ask(s, js_str(expect, "cwd"), args.at);
	strs tips = answer ? strs_split(s, answer, "\n") : all;

	EACH(tip, tips)
		strs_add_once(s, &commits, *tip);
	return commits;
}

/* The commits that it hands over. None means the files as they are. */
static strs commits_of(scope *s, const struct deed *deed, bool *nothing)
{
	const char *kind = deed->action->kind, *head = js_str(deed->data, "head");
	strs commits = { 0 };

	if (str_eq(kind, "git-push") && deed->aim.expect) {
		commits = commits_pushed(s, deed->aim.expect);
		*nothing = !commits.len;
	} else if (str_among(kind, "git-push gh-pr-create gh-pr-merge gh-release") && head) {
		const char *branch = js_str(deed->aim.expect, "head");

		PUSH(s, commits, branch ? str_fmt(s, "refs/heads/%s", branch) : head);
	}
	*nothing |= deed->aim.impossible != NULL;
	return commits;
}

static const char *unproved(scope *s, struct site *site, const strs *kinds, const char *commit)
{
	struct snapshot *files;

	if (site_snapshot_of(&files, s, site, commit) < 0 || site_read(s, site) < 0)
		return str_fmt(s, "That could not be checked: %s", s->message);
	const json_t *report = evidence_report(s, site, kinds, files);

	if (js_is(report, "ok"))
		return NULL;
	return str_fmt(s, "%s\n%s",
	               commit ? str_fmt(s,
	                                "With exactly that commit (%s) checked out and nothing uncommitted:",
	                                str_or(str_after(commit, "refs/heads/"), str_fmt(s, "%.12s", commit)))
	                      : "Now:",
	               evidence_complaints(s, report));
}

static bool changes_files_first(const call *c, const struct deed *deed)
{
	for (size_t i = 0; i < deed->step; i++)
		if (step_writes(c->line.steps.at[i]) && !c->line.steps.at[i]->checks.len &&
		    !c->line.steps.at[i]->actions.len)
			return true;
	return false;
}

/* The way out, if the line does not show what the action delivers; otherwise NULL. */
static const char *plainer_form(scope *s, const call *c, const struct deed *deed, const strs *commits)
{
	const char *alone = proof_plain_form(s, c->line.steps.at[deed->step]);
	const char *pull =
	        str_eq(deed->action->kind, "gh-pr-merge") ? js_str(deed->action->target, "pr") : NULL;

	if (js_get(deed->data, "unresolved"))
		return "Do it in two steps: first find its target, then run it with that spelled out";
	if (pull && !js_says(deed->data, "branch", pull))
		return "Check the pull request out, then run `gh pr merge` without naming it";
	if (js_is(deed->data, "late") || (commits->len ? deed->moved : changes_files_first(c, deed)))
		return str_fmt(s, "Do it in two steps: first the commands before it, then `%s` on its own",
		               alone);
	return commits->len > MOST_JUDGED ? str_fmt(s, "Push at most %d refs at a time", MOST_JUDGED) : NULL;
}

static void require(struct gate *g, const call *c, struct deed *deed, const strs *checks, bool review)
{
	scope *s = g->s;
	bool nothing = false;
	strs commits = commits_of(s, deed, &nothing);
	const char *kind = deed->action->kind, **why = deed->known.why, *lack = NULL;
	const char *instead = plainer_form(s, c, deed, &commits);

	if (instead)
		why[FACT_UNPROVED] = str_fmt(s,
		                             "%s: the policy requires proof for what it delivers, which "
		                             "cannot be known from this line. %s",
		                             kind, instead);
	if (instead || nothing)
		return;
	for (size_t i = 0; checks->len && !lack && (i < commits.len || !i); i++)
		lack = unproved(s, deed->site, checks, commits.len ? commits.at[i] : NULL);
	if (lack)
		why[FACT_UNPROVED] = str_fmt(
		        s, "%s: the policy requires fresh checks for what it delivers. %s", kind, lack);
	if (!review || lack)
		return;
	struct advice advice =
	        workflow_advise(g, deed->site, true,
	                        js_object(s, "delivery:o",
	                                  js_object(s, "kind:s commits:l remote:s", kind, &commits,
	                                            js_str(deed->aim.expect, "remote"))));

	if (advice.decision != BW_ALLOW)
		why[FACT_WORKFLOW_DENIES] = str_fmt(s, "%s: %s", kind, advice.reason);
}

void deeds_require(struct gate *g, call *c)
{
	EACH(deed, c->deeds) {
		const json_t *doc = deed->site->policy->doc;
		strs checks =
		        js_strs(g->s, js_get(js_get(js_get(doc, "actions"), "require"), deed->action->kind));
		strs reviewed = js_strs(g->s, js_get(js_get(doc, "review"), "require"));
		bool review = strs_has(&reviewed, deed->action->kind);

		if ((checks.len || review) && decide(&deed->known).decision != BW_DENY)
			require(g, c, deed, &checks, review);
	}
}
