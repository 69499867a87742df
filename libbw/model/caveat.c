#include "model/caveat.h"

#include "base/text.h"

const char *const caveat_names[] = { "gutted",  "skipped",    "gone",  "only-settings", "edited",
	                             "removed", "more-skips", "fewer", "settings",      NULL };

const struct layout test_name_layout =
        LAYOUT(test_name, FIELD(test_name, name, "name"), FIELD(test_name, file, "file"),
               FIELD(test_name, title, "title"));

const struct layout caveat_layout =
        LAYOUT(caveat, FIELD_AS(ENUM, caveat, type, "type", ALWAYS, caveat_names, CAVEAT_ONLY_SETTINGS),
               FIELD(caveat, test, "test"), FIELD(caveat, file, "file"), FIELD(caveat, count, "count"),
               FIELD(caveat, session, "in"));

static const struct layout suspect_layout = LAYOUT(
        suspect, FIELD_AS(PART, suspect, test, "", .of = &test_name_layout), FIELD(suspect, ran, "ran"),
        FIELD(suspect, left_out, "leftOut"), FIELD(suspect, silenced, "silenced"));

const struct layout baseline_layout =
        LAYOUT(baseline, FIELD(baseline, tree, "tree"), FIELD(baseline, session, "session"),
               FIELD_AS(LIST, baseline, suspects, "suspects", .of = &suspect_layout),
               FIELD(baseline, failed_tree, "failedTree"), FIELD(baseline, ran, "ran"),
               FIELD(baseline, skipped, "skipped"));

bool caveat_is_serious(const struct caveat *caveat)
{
	return caveat->type < CAVEAT_EDITED;
}

const char *caveat_text(scope *s, const struct caveat *caveat)
{
	const char *file = text_brief(s, str_or(caveat->file, ""), 200),
	           *plural = caveat->count == 1 ? "" : "s";
	const char *test = str_fmt(s, "the failing test \"%s\"%s%s",
	                           text_brief(s, str_or(caveat->test, ""), 200), *file ? " in " : "", file);

	switch (caveat->type) {
	case CAVEAT_GUTTED:
		return str_fmt(s, "the check's script in %s no longer runs its runner, or hides its failure",
		               file);
	case CAVEAT_SKIPPED:
		return str_fmt(s, "%s is now skipped, or expected to fail", test);
	case CAVEAT_GONE:
		return str_fmt(s, "%s no longer runs", test);
	case CAVEAT_ONLY_SETTINGS:
		return str_fmt(s,
		               "the check failed, and passed after a change to nothing but its script or "
		               "settings in %s",
		               file);
	case CAVEAT_EDITED:
		return str_fmt(s, "%s was edited before it passed", test);
	case CAVEAT_REMOVED:
		return str_fmt(s, "the test file %s was removed", file);
	case CAVEAT_MORE_SKIPS:
		return str_fmt(s, "it skips %lld more test%s than before", (long long)caveat->count, plural);
	case CAVEAT_FEWER:
		return str_fmt(s, "it has %lld test%s fewer than before", (long long)caveat->count, plural);
	default:
		return str_fmt(s, "the check's script or settings changed in %s", file);
	}
}
