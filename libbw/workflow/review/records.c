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
		        "%s Or `bw review abandon %s` and start a new review; or the person can "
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
		               "`echo '[]' | bw review lens %s %s`.",
		               id, id, lens);
	return str_fmt(s, "Run `bw review finish %s`.", id);
}

static void add_lens(scope *s, json_t *review, const json_t *data)
{
	json_t *pending = js_array(s);

	EACH_JSON(lens, js_get(review, "pending"))
		if (!json_equal(lens, js_get(data, "lens")))
			js_add(s, pending, lens);
	js_put(s, review, "pending", pending);
	EACH_JSON(finding, js_get(data, "findings")) {
		json_t *copy = js_copy(s, finding);

		js_set(s, copy, "lens:s severe:b", js_str(data, "lens"), finding_is_severe(finding));
		js_add(s, js_get(review, "findings"), copy);
	}
}

/* To abandon a review is a way out, but it does not answer what was found. */
static const char *abandoned_findings_note(scope *s, const json_t *oldest_first, size_t count,
                                           const json_t *review)
{
	for (size_t i = count; i--;) {
		const json_t *earlier = json_array_get(oldest_first, i);

		if (js_says(earlier, "state", "abandoned") &&
		    js_says(earlier, "tree", js_str(review, "tree")) && found_fault(earlier))
			return str_fmt(s,
			               "An abandoned review of this content had a severe finding: weigh `bw "
			               "review show %s` again, and tell the person. ",
			               js_str(earlier, "id"));
	}
	return "";
}

int reviews_read(json_t **out, work *w)
{
	scope *s = w->s;
	json_t *records, *by_id = js_object(s, ""), *oldest_first = js_array(s);

	TRY(work_records(&records, w, "review", 0));
	EACH_JSON(record, records) {
		const json_t *data = js_get(record, "data");
		const char *id = str_or(js_str(data, "id"), "");
		json_t *review = js_get(by_id, id);

		if (js_says(record, "type", "review.started")) {
			review = js_copy(s, data);
			js_set(s, review,
			       "id:s at:s state:s receipt:s correction:s note:s pending:o findings:o", id,
			       js_str(record, "at"), "reviewing", NULL, NULL, NULL, js_get(data, "lenses"),
			       js_array(s));
			js_put(s, by_id, id, review);
			js_add(s, oldest_first, review);
		} else if (review && js_says(record, "type", "review.lens")) {
			add_lens(s, review, data);
		} else if (review && js_says(record, "type", "review.judged")) {
			js_take(s, review, data, "state receipt correction note");
		}
	}
	*out = js_array(s);
	for (size_t i = json_array_size(oldest_first); i--;) {
		json_t *review = json_array_get(oldest_first, i);

		js_set(s, review, "next:s",
		       review_is_open(review)
		               ? str_fmt(s, "%s%s", abandoned_findings_note(s, oldest_first, i, review),
		                         way_out(s, review))
		               : NULL);
		js_add(s, *out, review);
	}
	return 0;
}

int review_find(json_t **out, work *w, const char *prefix)
{
	const char *typed = str_lower(w->s, str_trim(w->s, str_or(prefix, ""))),
	           *bare = str_or(str_after(typed, "rev_"), typed);
	json_t *reviews;

	*out = NULL;
	TRY(reviews_read(&reviews, w));
	EACH_JSON(review, *bare ? reviews : NULL) {
		if (!str_starts(str_after(js_str(review, "id"), "rev_"), bare))
			continue;
		if (*out)
			return fail(w->s, BW_EINVAL, "several reviews start with %s; type more of the id",
			            text_brief(w->s, typed, 60));
		*out = review;
	}
	return *out ? 0
	            : fail(w->s, BW_ENOTFOUND, "no review has the id %s; `bw review list` shows them",
	                   text_brief(w->s, typed, 60));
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
