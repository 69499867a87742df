#include "workflow/review/risk.h"

#include "base/host.h"
#include "base/text.h"
#include "workflow/agents/roles.h"
#include "workflow/core/work.h"

enum { LARGE = 400, LARGEST_BUDGET = 200, SMALLEST_BUDGET = 2 };

#define HIGH_WORDS                                                                                           \
	"auth authentication authorization update updater security payment payments permission permissions " \
	"shell process processes secret secrets credential credentials token tokens"

static const char *const high_phrases[] = { " data loss ", " data exposure ", " privilege escalation " };

/* The one lens of a medium change. The first row that any path matches decides. */
static const struct {
	const char *lens, *words;
	bool folders_only;
} medium_lenses[] = {
	{ "resilience",
	  "deploy deployment deployments infra infrastructure ops migration migrations rollback recovery",
	  true },
	{ "reliability", "test tests spec specs runtime api" },
};

bool is_documentation(scope *s, const char *path)
{
	const char *lower = str_lower(s, path), *name = path_base(lower),
	           *ending = str_or(strrchr(name, '.'), "");
	bool in_docs = str_starts(lower, "docs/") || str_starts(lower, "doc/") || strstr(lower, "/docs/");
	bool by_name = str_among_n(name, strcspn(name, "."),
	                           "readme license licence changelog notice authors contributing");

	EACH_HOST(host)
		if (str_eq(name, host->instructions))
			return false;
	if (str_among(name, "agents.md skill.md requirements.txt cmakelists.txt") || *lower == '.' ||
	    strstr(lower, "/."))
		return false;
	return str_among(ending, ".md .markdown .mdx .rst .adoc") || (by_name && !*ending) ||
	       ((in_docs || by_name) && str_eq(ending, ".txt"));
}

int64_t risk_lines(const json_t *files)
{
	int64_t lines = 0;

	EACH_JSON(item, files) {
		const char *path = js_str(item, "path");

		if (!str_starts(path, "testdata/golden/") && !strstr(path, "/testdata/golden/"))
			lines += js_int(item, "added") + js_int(item, "removed");
	}
	return lines;
}

strs risk_unread(scope *s, const json_t *files)
{
	strs paths = { 0 };

	EACH_JSON(item, files)
		if (js_is(item, "unread"))
			PUSH(s, paths, js_str(item, "path"));
	return paths;
}

static bool has_word(scope *s, const char *path, const char *words)
{
	strs own = strs_split(s, str_lower(s, path), "/._-");

	EACH(word, own)
		if (str_among(*word, words))
			return true;
	return false;
}

static bool is_sensitive(scope *s, const char *path, const strs *high_paths)
{
	uint64_t mark = scope_mark(s);
	strs words = strs_split(s, str_lower(s, path), "/._-");
	const char *spaced = str_fmt(s, " %s ", strs_join(s, &words, " "));
	bool found = work_covers(high_paths, path) || has_word(s, path, HIGH_WORDS);

	EACH_ROW(phrase, high_phrases)
		found |= strstr(spaced, *phrase) != NULL;
	scope_rewind(s, mark);
	return found;
}

static const char *medium_lens(scope *s, const json_t *files)
{
	EACH_ROW(row, medium_lenses)
		EACH_JSON(item, files)
			if (has_word(s,
			             row->folders_only ? path_parent(s, js_str(item, "path"))
			                               : js_str(item, "path"),
			             row->words))
				return row->lens;
	return "readability";
}

bool risk_above(const char *risk, const char *other)
{
	return str_among(risk, RISKS) &&
	       (!str_among(other, RISKS) || strstr(RISKS, risk) > strstr(RISKS, other));
}

json_t *risk_assess(scope *s, const json_t *files, const strs *high_paths, const char *at_least)
{
	int64_t lines = risk_lines(files), budget = (lines + 1) / 2;
	strs unread = risk_unread(s, files), sensitive = { 0 }, reasons = { 0 }, lenses = { 0 };
	bool prose = true;

	EACH_JSON(item, files) {
		const char *path = js_str(item, "path"), *old = str_or(js_str(item, "oldPath"), path);
		bool mode_only = js_says(item, "status", "modified") && !js_int(item, "added") &&
		                 !js_int(item, "removed");

		if (is_sensitive(s, path, high_paths) || (old != path && is_sensitive(s, old, high_paths)))
			PUSH(s, sensitive, path);
		prose = prose && is_documentation(s, path) && is_documentation(s, old) &&
		        !js_is(item, "binary") && !mode_only;
	}
	if (lines > LARGE)
		PUSH(s, reasons, str_fmt(s, "it changes %lld lines, more than %d", (long long)lines, LARGE));
	if (sensitive.len)
		PUSH(s, reasons, str_fmt(s, "it touches sensitive paths: %s", text_some(s, &sensitive)));
	if (unread.len)
		PUSH(s, reasons,
		     str_fmt(s, "it has files too large to read until they are staged: %s",
		             text_some(s, &unread)));

	const char *risk = reasons.len ? "high" : prose ? "low" : "medium";

	if (!reasons.len)
		PUSH(s, reasons,
		     prose ? "it changes only documentation" : "it changes more than documentation");
	if (risk_above(at_least, risk))
		PUSH(s, reasons, str_fmt(s, "it was raised to %s on request", risk = at_least));
	if (!str_eq(risk, "low"))
		lenses = strs_split(s, str_eq(risk, "high") ? LENSES : medium_lens(s, files), " ");
	budget = budget > LARGEST_BUDGET    ? LARGEST_BUDGET
	         : budget < SMALLEST_BUDGET ? SMALLEST_BUDGET
	                                    : budget;
	return js_object(s, "risk:s reasons:l lenses:l lines:I budget:I", risk, &reasons, &lenses, lines,
	                 budget);
}
