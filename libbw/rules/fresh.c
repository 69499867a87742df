#include "rules/fresh.h"

#include "base/canonical.h"
#include "base/hash.h"
#include "rules/coverage.h"

enum { MOST_FAILURES = 8 };

const char *evidence_status_name(bw_evidence_status status)
{
	static const char *const names[] = {
		[BW_EVIDENCE_MISSING] = "missing",   [BW_EVIDENCE_STALE] = "stale",
		[BW_EVIDENCE_FAILED] = "failed",     [BW_EVIDENCE_UNATTRIBUTED] = "unattributed",
		[BW_EVIDENCE_UNSTABLE] = "unstable", [BW_EVIDENCE_FRESH] = "fresh",
	};

	return names[status];
}

static bool held_still(const json_t *run)
{
	bool scoped = js_get(run, "scopeAfter");

	return json_equal(js_get(run, scoped ? "scopeBefore" : "treeBefore"),
	                  js_get(run, scoped ? "scopeAfter" : "treeAfter")) &&
	       str_eq(js_str(run, "hiddenBefore"), js_str(run, "hiddenAfter"));
}

bw_evidence_status run_proves(const json_t *run)
{
	if (json_is_false(js_get(run, "attributed")) || !json_is_integer(js_get(run, "exitCode")))
		return BW_EVIDENCE_UNATTRIBUTED;
	if (!held_still(run))
		return BW_EVIDENCE_UNSTABLE;
	return js_int(run, "exitCode") ? BW_EVIDENCE_FAILED : BW_EVIDENCE_FRESH;
}

const char *content_name(scope *s, const char *tree, const json_t *scope_ids, const char *hidden)
{
	return hash_name(s, LIST(scope_ids ? canonical(s, scope_ids) : str_or(tree, ""), hidden));
}

/* The policy's own command is the whole check, or a failed slip of the agent's could never be put right. */
static bool narrows(scope *s, const json_t *run, const json_t *earlier)
{
	return !js_is(run, "whole") && covers_no_more(s, run, earlier) && !covers_no_more(s, earlier, run);
}

void tally_add(scope *s, json_t *tally, const json_t *run, int64_t where)
{
	bw_evidence_status proves = run_proves(run);
	json_t *failures = js_array(s);

	if (proves != BW_EVIDENCE_FRESH && proves != BW_EVIDENCE_FAILED) {
		js_set(s, tally, "other:I otherStatus:i", where, (int)proves);
		return;
	}
	EACH_JSON(failure, js_get(tally, "failures")) {
		bool repeated = covers_no_more(s, run, failure) && covers_no_more(s, failure, run);

		if (proves == BW_EVIDENCE_FRESH ? js_is(failure, "blocks") && narrows(s, run, failure)
		                                : !repeated)
			js_add(s, failures, failure);
	}
	if (proves == BW_EVIDENCE_FAILED && json_array_size(failures) < MOST_FAILURES) {
		/* A command that could not start says nothing against a longer spelling of it. */
		int64_t code = js_int(run, "exitCode");
		json_t *failure = js_object(s, "where:I blocks:b", where, code != 126 && code != 127);

		js_take(s, failure, run, "tool args dir");
		js_add(s, failures, failure);
	}
	js_set(s, tally, "failures:o narrowed:b", failures,
	       proves == BW_EVIDENCE_FRESH && json_array_size(failures));
	if (proves == BW_EVIDENCE_FRESH)
		js_set(s, tally, "pass:I", where);
}

bw_evidence_status tally_status(int64_t *where, const json_t *tally)
{
	const json_t *failures = js_get(tally, "failures");

	if (json_array_size(failures)) {
		*where = js_int(json_array_get(failures, json_array_size(failures) - 1), "where");
		return BW_EVIDENCE_FAILED;
	}
	*where = js_int(tally, js_get(tally, "pass") ? "pass" : "other");
	return js_get(tally, "pass") ? BW_EVIDENCE_FRESH : (bw_evidence_status)js_int(tally, "otherStatus");
}
