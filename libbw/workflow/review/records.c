/* From records to reviews. */
#include "base/text.h"
#include "workflow/review/review.h"

bool review_is_open(const json_t *review)
{
	return str_among(js_str(review, "state"), "reviewing correction_required escalated");
}

static bool found_fault(const json_t *review)
{
	return !str_eq(findings_verdict(js_get(review, "findings")), "approved");
}

static const char *way_out(scope *s, const json_t *review)
{
	const char *id = js_str(review, "id"), *state = js_str(review, "state");
	const char *lens = json_string_value(json_array_get(js_get(review, "pending"), 0));
	long long budget = js_int(review, "budget");

	if (str_eq(state, "correction_required"))
		return str_fmt(s,
		               "Correct the severe findings in at most %lld changed lines, run the checks, "
		               "then `bw review finish %s`.",
		               budget, id);
	if (str_eq(state, "escalated"))
		return str_fmt(
		        s,
		        "%s Or fix it, `bw review abandon %s` and review the new content; or the person can "
		        "`bw review waive %s --note TEXT`.",
		        js_int(review, "correction") > budget
		                ? str_fmt(s,
		                          "The correction has %lld lines: cut it to %lld and finish again.",
		                          (long long)js_int(review, "correction"), budget)
		                : "A severe finding has no known cause or proof, so tell the person.",
		        id, id);
	if (lens)
		return str_fmt(s,
		               "Read `bw review diff %s`, and give each pending lens its findings, as in "
		               "`echo '[{\"severity\": \"warning\", \"summary\": \"TEXT\"}]' | "
		               "bw review lens %s %s`. Give `[]` if there are none.",
		               id, id, lens);
	return str_fmt(s, "Run `bw review finish %s`.", id);
}

/* A severe finding is about the content, so it binds every review of that, until a person waives it. */
static void inherit(scope *s, json_t *review, const json_t *finding)
{
	json_t *copy = js_copy(s, finding);

	if (js_says(finding, "foundIn", js_str(review, "id")))
		json_object_del(copy, "foundIn");
	js_add(s, js_get(review, "findings"), copy);
}

static void add_lens(scope *s, json_t *review, const json_t *data, const json_t *reviews, json_t *standing)
{
	json_t *pending = js_array(s);

	EACH_JSON(lens, js_get(review, "pending"))
		if (!json_equal(lens, js_get(data, "lens")))
			js_add(s, pending, lens);
	js_put(s, review, "pending", pending);
	EACH_JSON(finding, js_get(data, "findings")) {
		bool severe = finding_is_severe(finding);

		js_set(s, finding, "lens:s severe:b foundIn:s", js_str(data, "lens"), severe,
		       js_str(review, "id"));
		json_object_del(finding, "settled");
		if (severe)
			js_add(s, standing, finding);
		EACH_JSON(each, reviews)
			if (each == review ||
			    (severe && review_is_open(each) && js_says(each, "tree", js_str(review, "tree"))))
				inherit(s, each, finding);
	}
}

static void add_judgement(scope *s, json_t *review, const json_t *data, json_t *standing)
{
	js_take(s, review, data, "state receipt correction note");

	bool waived = js_says(review, "state", "waived");

	if (waived && js_says(review, "receipt", js_str(review, "tree")))
		json_array_clear(standing);
	EACH_JSON(finding, js_get(review, "findings"))
		if (js_is(finding, "severe"))
			js_set(s, finding, "settled:s",
			       waived                                                      ? "waived"
			       : js_str(review, "receipt") && js_get(review, "correction") ? "corrected"
			                                                                   : NULL);
}

int reviews_read(json_t **out, work *w)
{
	scope *s = w->s;
	json_t *records, *by_id = js_object(s, ""), *by_tree = js_object(s, "");

	TRY(work_records(&records, w, "review", 0));
	*out = js_array(s);
	EACH_JSON(record, records) {
		json_t *data = js_get(record, "data");
		const char *id = str_or(js_str(data, "id"), "");
		json_t *review = js_says(record, "type", "review.started") ? data : js_get(by_id, id);
		json_t *standing = js_array_at(s, by_tree, str_or(js_str(review, "tree"), ""));

		if (review && review == data) {
			js_set(s, review, "at:s state:s receipt:s correction:s note:s pending:o findings:o",
			       js_str(record, "at"), "reviewing", NULL, NULL, NULL, js_get(data, "lenses"),
			       js_array(s));
			EACH_JSON(finding, standing)
				inherit(s, review, finding);
			js_put(s, by_id, id, review);
			if (json_array_insert(*out, 0, review) < 0)
				scope_out_of_memory(s);
		} else if (review && js_says(record, "type", "review.lens")) {
			add_lens(s, review, data, *out, standing);
		} else if (review && js_says(record, "type", "review.judged")) {
			add_judgement(s, review, data, standing);
		}
	}
	EACH_JSON(review, *out)
		js_set(s, review, "next:s", review_is_open(review) ? way_out(s, review) : NULL);
	return 0;
}

int review_find(json_t **out, work *w, const char *prefix)
{
	scope *s = w->s;
	const char *typed = str_lower(s, str_trim(s, str_or(prefix, ""))),
	           *bare = str_or(str_after(typed, "rev_"), typed);
	json_t *reviews;
	strs ids = { 0 };

	TRY(reviews_read(&reviews, w));
	EACH_JSON(review, reviews)
		if (prefix ? *bare && str_starts(str_after(js_str(review, "id"), "rev_"), bare)
		           : json_array_size(reviews) == 1 ||
		                     (review_is_open(review) &&
		                      js_says(review, "worktree", bw_repo_worktree(w->repo))))
			PUSH(s, ids, js_str(*out = review, "id"));
	if (ids.len > 1)
		return fail(s, BW_EINVAL, "several reviews %s; type more of the id: %s",
		            prefix ? "start that way" : "are open", text_some(s, &ids));
	return ids.len ? 0
	               : fail(s, BW_ENOTFOUND, "no review %s%s; `bw review list` shows them",
	                      prefix ? "has the id " : "is open", text_brief(s, typed, 60));
}

json_t *reviews_of_tree(scope *s, const json_t *reviews, const char *tree)
{
	json_t *found = js_array(s);

	EACH_JSON(review, reviews) {
		if (js_says(review, "receipt", tree))
			js_add(s, found, review);
		else if (js_says(review, "tree", tree) && found_fault(review))
			break;
	}
	return found;
}
