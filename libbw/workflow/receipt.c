/* Whether reviews cover all that a delivery adds to what the remote already has. */
#include "base/text.h"
#include "workflow/objects.h"
#include "workflow/review.h"

struct cover {
	work *w;
	const json_t *reviews;
	VEC(git_oid) tips; /* What the remote is known to have. */
	json_t *tried;
};

static int find_tips(struct cover *c, const char *glob)
{
	git_reference_iterator **refs = OWNED(c->w->s, git_reference_iterator);
	const char *name;
	git_oid id;

	TRY(objects_check(c->w, git_reference_iterator_glob_new(refs, c->w->git, glob),
	                  "list the remote's branches"));
	while (git_reference_next_name(&name, *refs) == 0)
		if (git_reference_name_to_id(&id, c->w->git, name) == 0)
			PUSH(c->w->s, c->tips, id);
	return 0;
}

static bool remote_has(const struct cover *c, const char *commit)
{
	git_oid id;

	return c->tips.len && git_oid_fromstrp(&id, commit) == 0 &&
	       git_graph_reachable_from_any(c->w->git, &id, c->tips.at, c->tips.len) == 1;
}

/* Reviews may follow one another, each starting where the last one's receipt ends. */
static bool covered(const struct cover *c, const char *tree)
{
	if (!tree || js_get(c->tried, tree))
		return false;
	js_put(c->w->s, c->tried, tree, json_true());
	EACH_JSON(review, c->reviews)
		if (js_says(review, "receipt", tree) &&
		    (!js_str(review, "base") || remote_has(c, js_str(review, "base")) ||
		     covered(c, js_str(review, "baseTree"))))
			return true;
	return false;
}

/* The newest commit of this history that the remote has. */
static const char *base_to_use(const struct cover *c, const char *revision)
{
	git_commit *commit;
	git_oid best = { { 0 } }, shared;

	if (objects_commit(&commit, c->w, revision) < 0)
		return "none";
	EACH(tip, c->tips)
		if (git_merge_base(&shared, c->w->git, git_commit_id(commit), tip) == 0 &&
		    (git_oid_is_zero(&best) || git_graph_descendant_of(c->w->git, &shared, &best) == 1))
			best = shared;
	return git_oid_is_zero(&best) ? "none" : str_part(c->w->s, objects_hex(c->w->s, &best), 12);
}

static int check_one(const char **refusal, struct cover *c, const char *revision, bool pushes)
{
	git_commit *commit;
	const char *tree;

	if (pushes && revision && objects_commit(&commit, c->w, revision) == 0 &&
	    remote_has(c, objects_hex(c->w->s, git_commit_id(commit))))
		return 0;
	TRY(work_tree(&tree, c->w, revision));
	c->tried = js_object(c->w->s, "");
	if (covered(c, tree))
		return 0;
	*refusal = str_fmt(
	        c->w->s,
	        "the policy requires a review, and %s. With exactly that content in the worktree, run "
	        "`bw review start --base %s` and take it to `bw review finish`",
	        review_of_tree(c->reviews, tree)
	                ? "the review of this content left out commits that the remote lacks"
	                : "what this delivers has no receipt",
	        base_to_use(c, str_or(revision, "HEAD")));
	return 0;
}

int receipt_check(const char **refusal, work *w, const json_t *delivery)
{
	scope *s = w->s;
	strs commits = js_strs(s, js_get(delivery, "commits"));
	bool pushes = js_says(delivery, "kind", "git-push"),
	     pulls = str_starts(js_str(delivery, "kind"), "gh-pr-");
	struct cover c = { w };
	json_t *reviews;

	*refusal = NULL;
	TRY(objects_open(w));
	TRY(reviews_read(&reviews, w));
	c.reviews = reviews;
	/* A pull request's own branch is already pushed; what counts is what its target lacks. */
	for (const char *const *trunk = LIST("HEAD", "main", "master"); pulls && *trunk; trunk++)
		TRY(find_tips(&c, str_fmt(s, "refs/remotes/*/%s", *trunk)));
	if (!c.tips.len)
		TRY(find_tips(&c, str_fmt(s, "refs/remotes/%s/*", str_or(js_str(delivery, "remote"), "*"))));
	for (size_t i = 0; !*refusal && (i < commits.len || !i); i++)
		TRY(check_one(refusal, &c, commits.len ? commits.at[i] : NULL, pushes));
	return 0;
}
