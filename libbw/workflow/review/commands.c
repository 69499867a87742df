/* The steps of a review. */
#include "workflow/review/review.h"

#include "base/clock.h"
#include "base/extension.h"
#include "base/hash.h"
#include "base/text.h"
#include "workflow/core/objects.h"
#include "workflow/review/risk.h"

enum { LARGEST_PATCH = 256 << 20, KEPT_DAYS = 30 };

static const char *reviews_dir(work *w)
{
	return path_join(w->s, w->state, "reviews");
}

static const char *patch_path(work *w, const json_t *review)
{
	return str_fmt(w->s, "%s/%s.patch", reviews_dir(w), path_base(js_str(review, "id")));
}

static int lock_reviews(work *w)
{
	return work_lock(NULL, w->s, reviews_dir(w), "reviews.flock");
}

struct base {
	const char *commit, *tree, *complete; /* All NULL for nothing at all. */
};

/* Where the two histories parted, so that what others did since is not reviewed as undone. */
static int base_at(struct base *out, work *w, const char *revision)
{
	git_commit *named, *head;
	git_oid shared;

	TRY(objects_commit(&named, w, revision));

	bool related = objects_commit(&head, w, "HEAD") == 0 &&
	               git_merge_base(&shared, w->git, git_commit_id(named), git_commit_id(head)) == 0;

	out->commit = objects_hex(w->s, related ? &shared : git_commit_id(named));
	TRY(work_complete_tree(&out->complete, w, out->commit));
	return work_tree(&out->tree, w, out->commit);
}

static int choose_base(struct base *out, work *w, const char *given, const char *tree)
{
	git_commit *commit;

	*out = (struct base){ 0 };
	TRY(objects_open(w));
	if (given)
		return str_eq(given, "none") ? 0 : base_at(out, w, given);
	if (objects_commit(&commit, w, "HEAD") < 0)
		return 0;
	TRY(base_at(out, w, "HEAD"));
	return str_eq(out->tree, tree) && objects_commit(&commit, w, "@{upstream}") == 0
	               ? base_at(out, w, "@{upstream}")
	               : 0;
}

/* Frozen objects serve only open reviews, and a closed one's diff is kept for a month. */
static void prune_closed(work *w, const json_t *reviews)
{
	bool any_open = false;
	int64_t at;

	EACH_JSON(review, reviews) {
		any_open |= review_is_open(review);
		if (!review_is_open(review) && clock_parse(&at, js_str(review, "at")) &&
		    clock_now() - at > (int64_t)KEPT_DAYS * DAY)
			file_remove(patch_path(w, review));
	}
	if (!any_open)
		file_remove(path_join(w->s, reviews_dir(w), "objects"));
}

static int freeze_candidate(json_t *review, work *w, json_t *files, const struct base *base)
{
	json_t *evidence;
	buf patch = { 0 };

	EACH_JSON(item, files)
		buf_str(w->s, &patch, js_str(item, "patch"));
	TRY(objects_keep(w, base->complete, js_str(review, "completeTree")));
	TRY(file_replace(w->s, patch_path(w, review), buf_text(&patch), patch.len, 0));
	TRY(work_evidence(&evidence, w, NULL, NULL));
	js_set(w->s, review, "evidence:o",
	       js_says(evidence, "tree", js_str(review, "tree")) ? evidence_passes(w->s, evidence)
	                                                         : js_array(w->s));
	return work_record(w, "review.started", review);
}

/* Asking again gives the review that is under way or that still vouches, and never a lower tier. */
static const char *same_review(scope *s, const json_t *reviews, const json_t *wanted)
{
	const char *tree = js_str(wanted, "tree");
	bool vouched = json_array_size(reviews_of_tree(s, reviews, tree));

	EACH_JSON(earlier, reviews)
		if (js_says(earlier, "tree", tree) &&
		    (!js_str(earlier, "completeTree") ||
		     js_says(earlier, "completeTree", js_str(wanted, "completeTree"))) &&
		    str_eq(js_str(earlier, "base"), js_str(wanted, "base")) &&
		    (review_is_open(earlier) ? js_says(earlier, "worktree", js_str(wanted, "worktree"))
		                             : vouched && js_says(earlier, "receipt", tree)) &&
		    !risk_above(js_str(wanted, "risk"), str_or(js_str(earlier, "risk"), "low")))
			return js_str(earlier, "id");
	return NULL;
}

/* A tier that was raised stays with that change, whatever became of its review. */
static const char *highest_risk(const json_t *reviews, const char *tree, const char *base, const char *risk)
{
	EACH_JSON(earlier, reviews) {
		const char *theirs = js_str(earlier, "risk");

		if (js_says(earlier, "tree", tree) && str_eq(js_str(earlier, "base"), base) &&
		    risk_above(theirs, risk))
			risk = theirs;
	}
	return risk;
}

static int start_review(json_t **out, work *w, const char *given, const char *risk)
{
	scope *s = w->s;
	json_t *policy, *files, *reviews;
	const char *tree, *complete, *id;
	struct base base;

	risk = risk ? str_lower(s, risk) : NULL;
	if (risk && !str_among(risk, RISKS))
		return fail(s, BW_EINVAL, "the risk must be low, medium or high, not %s",
		            text_brief(s, risk, 40));
	TRY(work_policy(&policy, w));
	if (js_str(policy, "error"))
		return fail(s, BW_EPOLICY, "%s", js_str(policy, "error"));
	TRY(work_tree(&tree, w, NULL));
	TRY(choose_base(&base, w, given, tree));
	TRY(work_complete_tree(&complete, w, NULL));
	TRY(objects_files(&files, w, base.complete, complete, true));
	if (!json_array_size(files))
		return fail(s, BW_EREFUSED,
		            "there is nothing to review: the files are those of %s. Name an "
		            "earlier commit with --base",
		            text_brief(s, str_or(given, "HEAD"), 80));

	TRY(lock_reviews(w));
	TRY(reviews_read(&reviews, w));

	strs high = js_strs(s, js_get(js_get(policy, "review"), "highRisk"));
	json_t *review = risk_assess(s, files, &high, highest_risk(reviews, tree, base.commit, risk));

	js_set(s, review, "id:s base:s baseTree:s tree:s fileCount:I worktree:s",
	       str_fmt(s, "rev_%.8s", hash_uuid(s)), base.commit, base.tree, tree,
	       (int64_t)json_array_size(files), bw_repo_worktree(w->repo));
	js_set(s, review, "completeTree:s", complete);
	id = same_review(s, reviews, review);
	if (!id) {
		prune_closed(w, reviews);
		TRY(freeze_candidate(review, w, files, &base));
	}
	TRY(review_find(out, w, str_or(id, js_str(review, "id"))));
	EACH_JSON(item, files)
		json_object_del(item, "patch");
	js_put(s, *out, "files", files);
	return 0;
}

int bw_review_start(char **json, bw_repo *repo, const char *base, const char *risk, bw_error **err)
{
	ANSWER(json, repo, err, start_review(&out, w, base, risk));
}

static int read_diff(json_t **out, work *w, const char *id)
{
	json_t *review;
	buf patch = { 0 };

	TRY(review_find(&review, w, id));

	int code = file_read(&patch, w->s, patch_path(w, review), LARGEST_PATCH);

	if (code == BW_ENOTFOUND)
		return fail(w->s, code, "the diff of %s is no longer kept; start a new review",
		            js_str(review, "id"));
	*out = js_object(w->s, "id:s patch:s", js_str(review, "id"), buf_text(&patch));
	return code;
}

int bw_review_diff(char **json, bw_repo *repo, const char *id, bw_error **err)
{
	ANSWER(json, repo, err, read_diff(&out, w, id));
}

int bw_review_show(char **json, bw_repo *repo, const char *id, bw_error **err)
{
	ANSWER(json, repo, err, review_find(&out, w, id));
}

static int list_reviews(json_t **out, work *w)
{
	json_t *reviews;

	TRY(reviews_read(&reviews, w));
	*out = js_object(w->s, "reviews:o", reviews);
	return 0;
}

int bw_review_list(char **json, bw_repo *repo, bw_error **err)
{
	ANSWER(json, repo, err, list_reviews(&out, w));
}

static int find_locked(json_t **out, work *w, const char *id)
{
	TRY(lock_reviews(w));
	return review_find(out, w, id);
}

static int refuse_in_this_state(work *w, const json_t *review)
{
	return fail(w->s, BW_EREFUSED, "%s is %s. %s", js_str(review, "id"), js_str(review, "state"),
	            str_or(js_str(review, "next"), "`bw review start` begins a new one."));
}

static int record_step(json_t **review, work *w, const char *type, json_t *data)
{
	js_take(w->s, data, *review, "id");
	TRY(work_record(w, type, data));
	return review_find(review, w, js_str(data, "id"));
}

static int submit_lens(json_t **out, work *w, const char *id, const char *lens, const char *text, size_t len)
{
	scope *s = w->s;
	json_t *findings;

	TRY(findings_read(&findings, s, text, len));
	TRY(find_locked(out, w, id));

	strs lenses = js_strs(s, js_get(*out, "lenses")), pending = js_strs(s, js_get(*out, "pending"));

	lens = str_lower(s, str_or(lens, ""));
	if (!js_says(*out, "state", "reviewing"))
		return refuse_in_this_state(w, *out);
	if (!strs_has(&lenses, lens))
		return fail(s, BW_EREFUSED, "%s has no lens \"%s\"; it has %s", js_str(*out, "id"),
		            text_brief(s, lens, 40), lenses.len ? strs_join(s, &lenses, ", ") : "none");
	if (!strs_has(&pending, lens))
		return fail(s, BW_EREFUSED, "the lens %s has already reported, and each runs once. %s", lens,
		            js_str(*out, "next"));
	return record_step(out, w, "review.lens", js_object(s, "lens:s findings:o", lens, findings));
}

int bw_review_lens(char **json, bw_repo *repo, const char *id, const char *lens, const char *findings,
                   size_t len, bw_error **err)
{
	ANSWER(json, repo, err, submit_lens(&out, w, id, lens, findings, len));
}

/* Elsewhere, unrelated files would be taken for the correction. */
static int in_its_worktree(work *w, const json_t *review)
{
	const char *home = str_or(js_str(review, "worktree"), "");

	if (str_eq(home, bw_repo_worktree(w->repo)))
		return 0;
	return fail(w->s, BW_EREFUSED, "%s was started in %s. Run this there, or `bw review abandon %s`",
	            js_str(review, "id"),
	            *home ? str_fmt(w->s, "the worktree %s", home) : "the main worktree",
	            js_str(review, "id"));
}

/* Ticking a task corrects nothing. A review that 0.1 began has no complete tree. */
static int corrected_files(json_t **files, work *w, const json_t *review, const char *tree)
{
	const char *frozen = js_str(review, "completeTree");
	strs documents = strs_split(w->s, WORKFLOW_DOCUMENTS, " ");

	if (frozen)
		TRY(work_complete_tree(&tree, w, NULL));
	TRY(objects_files(files, w, str_or(frozen, js_str(review, "tree")), tree, false));
	for (size_t i = json_array_size(*files); i--;)
		if (path_matches_any(js_str(json_array_get(*files, i), "path"), &documents))
			json_array_remove(*files, i);
	return 0;
}

static int judge_correction(json_t **review, work *w)
{
	scope *s = w->s;
	json_t *evidence, *files;

	TRY(in_its_worktree(w, *review));
	TRY(work_evidence(&evidence, w, NULL, NULL));

	const char *tree = js_str(evidence, "tree");
	strs unmet = evidence_unmet(s, evidence);

	if (corrected_files(&files, w, *review, tree) < 0)
		return fail(s, BW_EREFUSED,
		            "the correction cannot be measured: %s. Run "
		            "`bw review abandon %s` and start a new review",
		            s->message, js_str(*review, "id"));
	if (!json_array_size(files))
		return fail(s, BW_EREFUSED, "nothing has changed since the candidate was frozen. %s",
		            js_str(*review, "next"));
	strs unread = risk_unread(s, files);
	int64_t lines = risk_lines(files);

	if (unread.len)
		return fail(s, BW_EREFUSED,
		            "the correction cannot be measured in %s. If that is a large file, `git add` it "
		            "and finish again; otherwise `bw review abandon %s` and start a new review",
		            text_some(s, &unread), js_str(*review, "id"));

	/* A file whose lines cannot be counted is not free to change. */
	EACH_JSON(item, files)
		lines += !js_int(item, "added") && !js_int(item, "removed");

	bool within = lines <= js_int(*review, "budget");

	if (within && unmet.len)
		return fail(s, BW_EREFUSED,
		            "the checks must be fresh after the correction: %s. Then finish again",
		            strs_join(s, &unmet, "; "));
	if (!within && lines == js_int(*review, "correction"))
		return 0;
	return record_step(review, w, "review.judged",
	                   js_object(s, "state:s receipt:S correction:I", within ? "approved" : "escalated",
	                             within ? tree : NULL, lines));
}

static int finish_review(json_t **out, work *w, const char *id)
{
	TRY(find_locked(out, w, id));

	const char *verdict = findings_verdict(js_get(*out, "findings"));
	strs pending = js_strs(w->s, js_get(*out, "pending"));

	if (js_says(*out, "state", "abandoned"))
		return refuse_in_this_state(w, *out);
	if (!review_is_open(*out))
		return 0;
	if (pending.len)
		return fail(w->s, BW_EREFUSED, "%s still waits for: %s. %s", js_str(*out, "id"),
		            strs_join(w->s, &pending, ", "), js_str(*out, "next"));
	if (js_says(*out, "state", "reviewing"))
		return record_step(out, w, "review.judged",
		                   js_object(w->s, "state:s receipt:S", verdict,
		                             str_eq(verdict, "approved") ? js_str(*out, "tree") : NULL));
	return str_eq(verdict, "escalated") ? 0 : judge_correction(out, w);
}

int bw_review_finish(char **json, bw_repo *repo, const char *id, bw_error **err)
{
	ANSWER(json, repo, err, finish_review(&out, w, id));
}

static int abandon_review(json_t **out, work *w, const char *id)
{
	TRY(find_locked(out, w, id));
	if (js_says(*out, "state", "abandoned"))
		return 0;
	return record_step(out, w, "review.judged", js_object(w->s, "state:s receipt:s", "abandoned", NULL));
}

int bw_review_abandon(char **json, bw_repo *repo, const char *id, bw_error **err)
{
	ANSWER(json, repo, err, abandon_review(&out, w, id));
}

static int waive_review(json_t **out, work *w, const char *id, const char *note)
{
	TRY(work_line(&note, w->s, note, "the note"));
	TRY(find_locked(out, w, id));

	const char *tree = js_str(*out, "tree");

	if (!review_is_open(*out))
		return refuse_in_this_state(w, *out);
	if (!js_says(*out, "state", "reviewing")) {
		TRY(in_its_worktree(w, *out));
		TRY(work_tree(&tree, w, NULL));
	}
	return record_step(out, w, "review.judged",
	                   js_object(w->s, "state:s receipt:s note:s", "waived", tree, note));
}

int bw_review_waive(char **json, bw_repo *repo, const char *id, const char *note, bw_error **err)
{
	ANSWER(json, repo, err, waive_review(&out, w, id, note));
}
