/* What a lens reports, and what follows from it. Pure. */
#include "base/text.h"
#include "base/written.h"
#include "workflow/review/review.h"

enum { LARGEST_FINDINGS = 256 << 10 };

#define SEVERE "blocker critical"
#define CAUSED "introduced behavior-activated worsened"
#define OLDER "pre-existing base-only"

static const struct {
	const char *key, *values;
	enum { ALWAYS, IF_SEVERE, OPTIONAL } needed;
} keys[] = {
	{ "severity", SEVERE " warning suggestion", ALWAYS },
	{ "causal_disposition", CAUSED " " OLDER " unknown", IF_SEVERE },
	{ "evidence_class", "deterministic inferential insufficient", OPTIONAL },
};

static int check_finding(scope *s, json_t *finding, size_t number)
{
	if (!json_is_object(finding))
		return fail(s, BW_EINVAL, "finding %zu must be an object with a severity", number);
	EACH_ROW(row, keys) {
		strs words = strs_split(s, str_lower(s, str_or(js_str(finding, row->key), "")), " _-");
		const char *value = strs_join(s, &words, "-");
		bool needed = row->needed == ALWAYS ||
		              (row->needed == IF_SEVERE && str_among(js_str(finding, "severity"), SEVERE));

		if (!needed && !js_get(finding, row->key))
			continue;
		strs valid = strs_split(s, row->values, " ");

		if (!strs_has(&valid, value))
			return fail(s, BW_EINVAL, "finding %zu needs \"%s\" to be one of: %s%s", number,
			            row->key, row->values,
			            text_nearest(value, valid.at) ? text_suggest(s, value, &valid) : "");
		js_put(s, finding, row->key, js_text(s, value));
	}
	return 0;
}

int findings_read(json_t **out, scope *s, const char *text, size_t len)
{
	if (len > LARGEST_FINDINGS)
		return fail(s, BW_ELIMIT, "a lens's findings are limited to 256 KiB; keep the gravest");
	json_t *given = len ? js_parse_foreign(s, text, len) : NULL;

	if (len && !given)
		return fail(s, BW_EINVAL, "the findings must be JSON in UTF-8, with nothing around it; %s",
		            written_fault(s, text, len));
	*out = json_is_object(given) ? js_get(given, "findings") : given;
	if (!json_is_array(*out))
		return fail(s, BW_EINVAL,
		            "give the findings as a JSON array, such as [] for none, or "
		            "[{\"severity\":\"warning\",\"path\":\"a.c\",\"summary\":\"...\"}]");
	EACH_JSON(finding, *out)
		TRY(check_finding(s, finding, finding_at + 1));

	const char *stored = js_dump(s, *out);

	return js_parse(s, stored, strlen(stored), 0, NULL)
	               ? 0
	               : fail(s, BW_EINVAL, "the findings hold a NUL character; leave it out");
}

bool finding_is_severe(const json_t *finding)
{
	return str_among(js_str(finding, "severity"), SEVERE) &&
	       !str_among(js_str(finding, "causal_disposition"), OLDER);
}

const char *findings_verdict(const json_t *findings)
{
	const char *state = "approved";

	EACH_JSON(finding, findings) {
		if (!finding_is_severe(finding))
			continue;
		if (!str_among(js_str(finding, "causal_disposition"), CAUSED) ||
		    js_says(finding, "evidence_class", "insufficient"))
			return "escalated";
		state = "correction_required";
	}
	return state;
}
