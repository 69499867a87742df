#include "views/review.h"

#include "command.h"
#include "views/changes.h"
#include "views/parts.h"
#include "views/task.h"

enum { FILES_SHOWN = 40 };

enum style review_style(const json_t *review)
{
	if (member(review, "receipt"))
		return GOOD;
	if (text_is(review, "state", "abandoned"))
		return FAINT;
	return text_is(review, "state", "reviewing") ? WARN : BAD;
}

const char *review_words(const json_t *review)
{
	return text_is(review, "state", "correction_required") ? "needs a correction"
	                                                       : text_at(review, "state");
}

enum style finding_style(const json_t *finding)
{
	if (member(finding, "settled"))
		return text_is(finding, "settled", "corrected") ? GOOD : WARN;
	return true_at(finding, "severe") ? BAD : text_is(finding, "severity", "suggestion") ? PLAIN : WARN;
}

static void put_size(const json_t *review)
{
	long long files = number_at(review, "fileCount"), lines = number_at(review, "lines");

	put(PLAIN, "%lld file%s, %lld line%s", files, plural(files), lines, plural(lines));
}

static void put_label(const char *label)
{
	put(FAINT, "  %-11s", label);
}

static void say_lenses(const json_t *review)
{
	put_label("Lenses");
	EACH_JSON(lens, member(review, "lenses")) {
		bool pending = false;

		EACH_JSON(other, member(review, "pending"))
			pending |= json_equal(lens, other);
		put(PLAIN, "%s%s", lens_at ? ", " : "", json_string_value(lens));
		put(pending ? FAINT : GOOD, pending ? " (pending)" : " ✓");
	}
	say(PLAIN, "%s", json_array_size(member(review, "lenses")) ? "" : "none needed");
}

static void say_facts(const json_t *review)
{
	const char *reasons = texts_joined(member(review, "reasons"), "; ");

	put_label("Candidate");
	put_size(review);
	if (member(review, "base"))
		put(PLAIN, " since commit %.*s", SHORT(text_at(review, "base")));
	put(PLAIN, ", frozen ");
	put_age(text_at(review, "at"));
	end_line();
	put_label("Risk");
	put(text_is(review, "risk", "high") ? WARN : STRONG, "%s", text_at(review, "risk"));
	say(PLAIN, ": %s", reasons);
	say_lenses(review);
	put_label("Correction");
	if (member(review, "correction"))
		say(PLAIN, "%lld of %lld lines", number_at(review, "correction"),
		    number_at(review, "budget"));
	else
		say(PLAIN, "at most %lld lines, if a finding needs one", number_at(review, "budget"));
	if (member(review, "receipt")) {
		put_label("Receipt");
		say(PLAIN, "for tree %.*s", SHORT(text_at(review, "receipt")));
	}
	if (member(review, "note")) {
		put_label("Note");
		say(PLAIN, "%s", text_at(review, "note"));
	}
}

/* A reviewer chooses its own keys, so whatever the first line does not show is listed below it. */
static void say_finding(const json_t *finding)
{
	json_t *rest = js_copy(command_scope, finding);
	const char *key;
	json_t *value;

	put(PLAIN, "  ");
	put_mark(finding_style(finding));
	put(STRONG, "%s", text_at(finding, "severity"));
	if (member(finding, "settled"))
		put(finding_style(finding), ", %s", text_at(finding, "settled"));
	put(FAINT, " (%s%s%s)", text_at(finding, "lens"), member(finding, "causal_disposition") ? ", " : "",
	    text_at(finding, "causal_disposition"));
	if (*text_at(finding, "path")) {
		put(TYPED, " %s", text_at(finding, "path"));
		json_object_del(rest, "path");
		if (number_at(finding, "line")) {
			put(TYPED, ":%lld", number_at(finding, "line"));
			json_object_del(rest, "line");
		}
	}
	end_line();
	if (*text_at(finding, "summary")) {
		say_lines(PLAIN, 4, text_at(finding, "summary"));
		json_object_del(rest, "summary");
	}
	for (const char *const *shown =
	             LIST("severe", "severity", "lens", "causal_disposition", "settled", "foundIn");
	     *shown; shown++)
		json_object_del(rest, *shown);
	if (member(finding, "foundIn"))
		say(FAINT, "    Found in %s, an earlier review of this content.",
		    text_at(finding, "foundIn"));
	json_object_foreach(rest, key, value)
		say_lines(FAINT, 4, str_fmt(command_scope, "%s: %s", key, value_text(value)));
}

void view_passes(const json_t *passes)
{
	int width = kind_width(passes);

	EACH_JSON(pass, passes) {
		put(PLAIN, "  ");
		put_mark(GOOD);
		put(PLAIN, "%-*s  %s  ", width, text_at(pass, "kind"), text_at(pass, "command"));
		if (member(pass, "tests"))
			put(PLAIN, "%lld passed, %lld skipped  ", number_at(pass, "tests.passed"),
			    number_at(pass, "tests.skipped"));
		if (true_at(pass, "partial"))
			put(WARN, "only a part  ");
		put_age(text_at(pass, "at"));
		end_line();
		view_caveats_of(pass);
	}
}

void view_attestation(const json_t *status)
{
	const json_t *attestation = member(status, "attestation");

	if (!attestation)
		return;
	heading(str_fmt(command_scope, "Attested by %s", text_at(attestation, "signer")));
	view_passes(member(attestation, "checks"));
	if (!true_at(status, "completion.ok"))
		say(FAINT, "  The gate counts this only for a key in the policy's evidence.trust.");
}

void view_review(const json_t *review)
{
	put(STRONG, "Review %s", text_at(review, "id"));
	put(PLAIN, ": ");
	say(review_style(review), "%s", review_words(review));
	say_facts(review);
	if (member(review, "files")) {
		heading("Files");
		view_files(member(review, "files"), FILES_SHOWN);
	}
	if (json_array_size(member(review, "evidence"))) {
		heading("Fresh when it was frozen");
		view_passes(member(review, "evidence"));
	}
	if (json_array_size(member(review, "findings")))
		heading("Findings");
	EACH_JSON(finding, member(review, "findings"))
		say_finding(finding);
	if (member(review, "next")) {
		heading("Next");
		say_lines(PLAIN, 2, text_at(review, "next"));
	}
}

void view_reviews(const json_t *list)
{
	if (!json_array_size(member(list, "reviews")))
		say(PLAIN, "No reviews yet. `bw review start` begins one.");
	EACH_JSON(review, member(list, "reviews")) {
		put(STRONG, "%s  ", text_at(review, "id"));
		put(review_style(review), "%-20s", review_words(review));
		put(PLAIN, "%-8s", text_at(review, "risk"));
		put_size(review);
		put(PLAIN, "  ");
		put_age(text_at(review, "at"));
		end_line();
	}
}
