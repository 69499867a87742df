#include "gate/evidence.h"

#include "base/path.h"
#include "base/text.h"
#include "rules/fresh.h"

enum { MOST_LISTED = 20 };

struct history {
	const json_t *now;     /* The tally of these very files. */
	const json_t *counted; /* The newest with a run that passed or failed. */
	const json_t *newest;
	bool redefined; /* These files were checked, but under another definition. */
};

static struct history history_of(scope *s, const struct site *site, const char *kind,
                                 const struct snapshot *files)
{
	strs watched = scope_in_force(s, site, kind, files);
	const strs *paths = &watched;
	const char *content = content_name(s, files->tree, scope_ids(s, paths, files),
	                                   snapshot_hidden_digest(s, files, paths));
	const char *definition = policy_definition(s, site->policy, kind);
	struct history found = { 0 };

	EACH_JSON(tally, js_get(site->ledger->state, "tallies")) {
		if (!js_says(tally, "kind", kind) || !str_eq(worktree_of(tally), site->repo->worktree))
			continue;
		bool counts = js_get(tally, "failures");

		found.newest = tally;
		found.counted = counts ? tally : found.counted;
		if (!js_says(tally, "content", content))
			continue;
		/* The Node tool recorded no definition. */
		if (js_get(tally, "definition") && !js_says(tally, "definition", definition))
			found.redefined = true;
		else if (counts || !found.now)
			found.now = tally;
	}
	return found;
}

static bw_evidence_status status_of(int64_t *where, const struct history *history)
{
	if (history->now)
		return tally_status(where, history->now);
	if (!history->newest)
		return BW_EVIDENCE_MISSING;
	tally_status(where, history->counted ? history->counted : history->newest);
	return BW_EVIDENCE_STALE;
}

bw_evidence_status evidence_status(scope *s, const struct site *site, const char *kind,
                                   const struct snapshot *files)
{
	struct history history = history_of(s, site, kind, files);
	int64_t where;

	return status_of(&where, &history);
}

static strs changed_since(scope *s, const struct site *site, const json_t *run, const struct snapshot *files)
{
	strs watched = js_strs(s, js_get(run, "scope"));
	const strs *paths = &watched;
	strs all = { 0 }, changed = { 0 };

	if (js_str(run, "treeAfter"))
		snapshot_changes(&all, s, site->repo, js_str(run, "treeAfter"), files->tree);
	EACH(path, all)
		if (!paths->len || path_matches_any(*path, paths))
			PUSH(s, changed, *path);
	if (!str_eq(js_str(run, "hiddenAfter"), snapshot_hidden_digest(s, files, paths)))
		strs_add_all(s, &changed, snapshot_hidden_paths(s, files, paths).at);
	return changed;
}

static const char *next_command(scope *s, const struct site *site, const char *kind,
                                const struct history *history)
{
	const struct policy_check *own = policy_check(site->policy, kind);
	int64_t where;

	if (own->run.len)
		return str_fmt(s, "bw check %s", kind);
	if (!history->counted)
		return own->argv.len && !strs_has(own->argv.at, "*") ? text_quote_all(s, own->argv.at->at)
		                                                     : NULL;
	tally_status(&where, history->counted);

	const json_t *run = ledger_data_at(s, site->ledger, where);

	return str_or(js_str(run, "rerun"), js_str(run, "command"));
}

static const char *reason_for(scope *s, const struct site *site, bw_evidence_status status,
                              const struct history *history, const json_t *run)
{
	if (status == BW_EVIDENCE_MISSING)
		return "it has not run";
	if (status == BW_EVIDENCE_STALE)
		return history->redefined ? "its definition in the policy changed since it ran"
		                          : "files changed since it ran";
	const char *complaint = run_complaint(s, site, run);

	return complaint && js_is(history->now, "narrowed")
	               ? str_fmt(s, "%s, and the pass since then ran only a part of it", complaint)
	               : complaint;
}

static json_t *result_of(scope *s, const struct site *site, const char *kind, const struct snapshot *files)
{
	const struct policy_check *own = policy_check(site->policy, kind);
	struct history history = history_of(s, site, kind, files);
	int64_t where = 0;
	bw_evidence_status status = status_of(&where, &history);
	json_t *run = status == BW_EVIDENCE_MISSING ? NULL : ledger_data_at(s, site->ledger, where);
	strs changed = status == BW_EVIDENCE_STALE && !history.redefined ? changed_since(s, site, run, files)
	                                                                 : (strs){ 0 };
	int64_t count = (int64_t)changed.len;

	changed.len = changed.len > MOST_LISTED ? MOST_LISTED : changed.len;
	return js_object(
	        s, "kind:s status:s evidence:o scope:O reason:S changed:l changedCount:I run:s next:s", kind,
	        evidence_status_name(status), run, own->scope.len ? js_list(s, &own->scope) : NULL,
	        reason_for(s, site, status, &history, run), &changed, count, own->run_text,
	        status == BW_EVIDENCE_FRESH ? NULL : next_command(s, site, kind, &history));
}

json_t *evidence_report(scope *s, const struct site *site, const strs *kinds, const struct snapshot *files)
{
	const char *reason = str_or(ledger_fault(s, site->ledger), site->policy->error);
	json_t *results = js_array(s);
	bool ok = !reason;

	EACH(kind, *kinds) {
		json_t *result = result_of(s, site, *kind, files);

		ok &= js_says(result, "status", "fresh");
		js_add(s, results, result);
	}
	return js_object(s, "ok:b tree:s results:o reason:S newerLedger:B", ok, files->tree, results, reason,
	                 site->ledger->tip.version > LEDGER_VERSION);
}

static const char *in_plain_words(const char *status)
{
	return str_eq(status, "failed") ? "failing" : str_eq(status, "unattributed") ? "unproved" : status;
}

const char *evidence_complaints(scope *s, const json_t *report)
{
	strs lines = { 0 };

	EACH_JSON(result, js_get(report, "results")) {
		strs changed = js_strs(s, js_get(result, "changed"));
		const char *kind = js_str(result, "kind"), *next = js_str(result, "next");
		buf line = { 0 };

		if (js_says(result, "status", "fresh"))
			continue;
		buf_fmt(s, &line, "- %s is %s: %s", kind, in_plain_words(js_str(result, "status")),
		        js_str(result, "reason"));
		if (changed.len)
			buf_fmt(s, &line, " (%s)", text_some(s, &changed));
		if (next && !strstr(line.at, ". Run "))
			buf_fmt(s, &line, ". Run `%s`", text_brief(s, next, 300));
		else if (!strstr(line.at, ". Run "))
			buf_fmt(s, &line,
			        ". Run the project's %s command so that its own exit code ends the line",
			        kind);
		PUSH(s, lines, str_fmt(s, "%s.", line.at));
	}
	return strs_join(s, &lines, "\n");
}
