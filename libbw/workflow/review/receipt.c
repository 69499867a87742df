/* Whether reviews cover all that a delivery adds to what the remote already has. */
#include "workflow/core/objects.h"
#include "workflow/review/review.h"

struct receipt_search {
	work *w;
	const json_t *reviews;
	VEC(git_oid) tips;     /* What the remote is known to have. */
	const char *delivered; /* The tree that a push starts from, which needs no receipt. */
	json_t *tried;
};

static int find_tips(struct receipt_search *c, const char *glob)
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

static bool is_tip(const struct receipt_search *c, const git_oid *id)
{
	EACH(tip, c->tips)
		if (git_oid_equal(tip, id))
			return true;
	return false;
}

static bool remote_has(const struct receipt_search *c, const char *commit)
{
	git_oid id;

	return c->tips.len && git_oid_fromstrp(&id, commit) == 0 &&
	       (is_tip(c, &id) || git_graph_reachable_from_any(c->w->git, &id, c->tips.at, c->tips.len) == 1);
}

/* Reviews may follow one another, each starting where the last one's receipt ends. */
static bool receipts_cover(const struct receipt_search *c, const char *tree)
{
	if (!tree || js_get(c->tried, tree))
		return false;
	if (str_eq(tree, c->delivered))
		return true;
	js_put(c->w->s, c->tried, tree, json_true());

	const json_t *vouching = reviews_of_tree(c->w->s, c->reviews, tree);

	EACH_JSON(review, vouching)
		if (!js_str(review, "base") || remote_has(c, js_str(review, "base")) ||
		    receipts_cover(c, js_str(review, "baseTree")))
			return true;
	return false;
}

/* The newest commit of this history that the remote has, or NULL. */
static const char *last_shared(const struct receipt_search *c, git_commit *commit)
{
	scope *s = c->w->s;
	VEC(git_oid) all = { 0 };
	git_oid shared;

	PUSH(s, all, *git_commit_id(commit));
	EACH(tip, c->tips)
		PUSH(s, all, *tip);
	if (c->tips.len && git_merge_base_many(&shared, c->w->git, all.len, all.at) == 0)
		return objects_hex(s, &shared);
	/* libgit2 finds no merge base in a shallow clone. */
	for (git_commit **parent; c->tips.len && git_repository_is_shallow(c->w->git) == 1;
	     commit = *parent) {
		if (is_tip(c, git_commit_id(commit)))
			return objects_hex(s, git_commit_id(commit));
		if (git_commit_parent(parent = OWNED(s, git_commit), commit, 0) < 0)
			break;
	}
	return NULL;
}

static const char *describe_open_review(const struct receipt_search *c, const char *tree)
{
	scope *s = c->w->s;

	EACH_JSON(review, c->reviews)
		if (js_says(review, "tree", tree) && review_is_open(review))
			return str_fmt(s, "%s is not finished. %s", js_str(review, "id"),
			               js_str(review, "next"));
	return NULL;
}

static int check_one(const char **refusal, struct receipt_search *c, const char *revision, bool pushes)
{
	scope *s = c->w->s;
	const char *tree, *base = NULL, *base_tree = NULL;
	git_commit *commit = NULL;

	if (objects_commit(&commit, c->w, str_or(revision, "HEAD")) == 0) {
		if (pushes && revision && remote_has(c, objects_hex(s, git_commit_id(commit))))
			return 0;
		base = last_shared(c, commit);
	}
	TRY(work_tree(&tree, c->w, revision));
	if (base)
		TRY(work_tree(&base_tree, c->w, base));
	c->delivered = pushes ? base_tree : NULL;
	c->tried = js_object(s, "");
	if (receipts_cover(c, tree))
		return 0;
	const char *open = describe_open_review(c, tree);

	if (open)
		*refusal = str_fmt(s, "the policy requires a review, and %s", open);
	else
		*refusal = str_fmt(
		        s,
		        "the policy requires a review, and %s. With %s, run `bw review start --base %s` and "
		        "take it to `bw review finish`",
		        json_array_size(reviews_of_tree(s, c->reviews, tree))
		                ? "the review of this content left out commits that the remote lacks"
		                : "what this delivers has no receipt",
		        revision && commit ? str_fmt(s, "commit %.12s checked out and nothing uncommitted",
		                                     objects_hex(s, git_commit_id(commit)))
		                           : "the files as they will be delivered",
		        !base                     ? "none"
		        : str_eq(base_tree, tree) ? "COMMIT_BEFORE_THE_CHANGE"
		                                  : str_part(s, base, 12));
	return 0;
}

int receipt_check(const char **refusal, work *w, const json_t *delivery)
{
	scope *s = w->s;
	strs commits = js_strs(s, js_get(delivery, "commits"));
	bool pushes = js_says(delivery, "kind", "git-push"),
	     pulls = str_starts(js_str(delivery, "kind"), "gh-pr-");
	struct receipt_search c = { w };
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
