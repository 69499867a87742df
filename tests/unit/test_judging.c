/* From facts to a verdict, from runs to evidence, and from a line to what it can prove. */
#include "lines.h"
#include "rules/decide.h"
#include "rules/fresh.h"
#include "rules/proof.h"

#include <stdlib.h>

static const char *const fact_names[FACT_NO_RULE + 1] = {
	[FACT_OVER_LIMIT] = "limit",
	[FACT_PERSONS_COMMAND] = "persons",
	[FACT_GUARDED_PATH] = "guarded",
	[FACT_SWEEPS_GUARDED_PATH] = "sweeps",
	[FACT_BAD_POLICY] = "invalid",
	[FACT_RULE_DENIES] = "denies",
	[FACT_BAD_LEDGER] = "broken",
	[FACT_RESOLVE_FAILED] = "no-git",
	[FACT_BLOCKED] = "blocked",
	[FACT_TWICE_ON_LINE] = "twice",
	[FACT_DONE] = "done",
	[FACT_HIDDEN_EXIT] = "hidden",
	[FACT_HIDDEN_TARGET] = "obscured",
	[FACT_DELIVERY_UNKNOWN] = "unseen",
	[FACT_UNPROVED] = "unproved",
	[FACT_WORKFLOW_DENIES] = "workflow",
	[FACT_MINOR_TWICE_ON_LINE] = "minor-twice",
	[FACT_MAYBE_DONE] = "maybe",
	[FACT_UNRESOLVED] = "unresolved",
	[FACT_RULE_EXPIRED] = "expired",
	[FACT_POLICY_GONE] = "gone",
	[FACT_RULE_ASKS] = "asks",
	[FACT_RULE_ALLOWS] = "allows",
	[FACT_NO_RULE] = "none",
};

static const char *ruled(scope *s, const char *given)
{
	facts known = { 0 };

	for (int type = FACT_NO_RULE; type--;)
		if (str_among(str_or(fact_names[type], "?"), given))
			PUSH(s, known, (struct fact){ type });
	const struct fact *fact = deciding_fact(known);

	return str_fmt(s, "%s %s: %s", policy_decision_name(fact_decision(fact)), fact_rule_name(fact),
	               fact_names[fact->type]);
}

static const struct row rulings[] = {
	{ "", "deny no-rule: none" },
	{ "allows", "allow policy: allows" },
	{ "allows asks", "ask policy: asks" },
	{ "allows asks unresolved", "ask unknown-target: unresolved" },
	{ "allows unresolved maybe", "ask possible-repeat: maybe" },
	{ "allows maybe workflow", "deny workflow: workflow" },
	{ "allows workflow unproved", "deny required-evidence: unproved" },
	{ "allows unproved hidden", "deny hidden-exit-code: hidden" },
	{ "allows hidden done", "deny at-most-once: done" },
	{ "asks done blocked", "deny unknown-means-stop: blocked" },
	{ "allows blocked broken", "deny cannot-decide: broken" },
	{ "broken denies", "deny policy: denies" },
	{ "denies invalid", "deny invalid-policy: invalid" },
	{ "invalid guarded", "deny guarded-path: guarded" },
	{ "guarded persons", "deny persons-command: persons" },
	{ "persons limit", "deny limit: limit" },
	{ "sweeps invalid", "deny guarded-path: sweeps" },
	{ "allows no-git", "deny cannot-decide: no-git" },
	{ "allows twice", "deny at-most-once: twice" },
	{ "allows minor-twice", "ask possible-repeat: minor-twice" },
	{ "allows obscured", "deny hidden-target: obscured" },
	{ "asks unseen", "deny required-evidence: unseen" },
	{ "expired", "ask policy: expired" },
	{ "gone", "ask policy: gone" },
};

static json_t *parsed(scope *s, const char *json)
{
	return js_parse(s, with_double_quotes(s, json), strlen(json), 0, NULL);
}

static const char *proved(scope *s, const char *given)
{
	json_t *run = parsed(s, "{'exitCode':0,'treeBefore':'a','treeAfter':'a'}");

	json_object_update(run, parsed(s, given));
	return evidence_status_names[run_proves(model_read(s, &check_run_layout, run))];
}

/* What differs from a plain pass. */
static const struct row runs[] = {
	{ "{}", "fresh" },
	{ "{'exitCode':1}", "failed" },
	{ "{'exitCode':null}", "unattributed" },
	{ "{'exitCode':'0'}", "unattributed" },
	{ "{'attributed':false}", "unattributed" },
	{ "{'treeAfter':'b'}", "unstable" },
	{ "{'treeAfter':'b','exitCode':1}", "unstable" },
	{ "{'treeBefore':null,'treeAfter':null}", "unstable" },
	{ "{'hiddenAfter':'h'}", "unstable" },
	{ "{'treeAfter':'b','scopeBefore':{'src':'1'},'scopeAfter':{'src':'1'}}", "fresh" },
	{ "{'scopeBefore':{'src':'1'},'scopeAfter':{'src':null}}", "unstable" },
};

/* Runs on one content, each as "EXIT TOOL DIR ARG...". Gives the status and which run decides it. */
static const char *added_up(scope *s, const char *given)
{
	strs all = strs_split(s, given, ",");
	struct check_history history = { 0 };
	int64_t where;

	EACH(text, all) {
		strs words = strs_split(s, *text, " "), args = { words.at + 3, words.len - 3 };

		struct check_run run = { .selection = { words.at[1], words.at[2], args },
			                 .before.tree = "a",
			                 .after.tree = "a",
			                 .exit_code = { true, strtol(*words.at, NULL, 10) },
			                 .discounted = **words.at == '?' };

		history_add(s, &history, &run, text - all.at + 1);
	}
	bw_evidence_status status = history_status(&where, &history);

	return str_fmt(s, "%s %lld", evidence_status_names[status], (long long)where);
}

#define TWO(name) "1 t . " name "x, 1 t . " name "y,"
#define TEN(name) TWO(name "1") TWO(name "2") TWO(name "3") TWO(name "4") TWO(name "5")

static const struct row histories[] = {
	{ "", "missing 0" },
	{ "0 t .", "fresh 1" },
	{ "? t .", "unattributed 1" },
	{ "0 t ., 1 t .", "failed 2" },
	{ "0 t ., 1 t . a", "failed 2" },
	{ "1 t ., 0 t .", "fresh 2" },
	{ "0 t ., ? t .", "fresh 1" },
	{ "1 t ., ? t .", "failed 1" },
	{ "1 t ., 0 t . a", "failed 1" },
	{ "1 t ., 0 t src", "failed 1" },
	{ "1 t src, 0 t src/deep", "failed 1" },
	{ "1 t src, 0 t src2", "fresh 2" },
	{ "1 t . a, 0 t .", "fresh 2" },
	{ "1 t . a b, 0 t . b a", "fresh 2" },
	{ "1 t ., 0 other . a", "failed 1" },
	{ "1 t ., 0 other . tests", "fresh 2" },
	{ "1 t ., 1 t . a, 0 t . a", "failed 1" },
	{ "1 t ., 0 t . a, 0 t .", "fresh 3" },
	{ "127 t ., 0 t . a", "fresh 2" },
	{ TEN("a") TEN("b") "1 t ., 0 t . z", "failed 21" },
	{ TEN("a") TEN("b") TEN("c") TEN("d") "1 t ., 0 t . z", "failed 41" },
	{ TEN("a") TEN("b") TEN("c") TEN("d") "0 t .", "fresh 41" },
};

/*
 * For the line's first check: why a pass would not count, whether a failure is its own, and its plain form.
 */
static const char *provable(scope *s, const char *given)
{
	struct line line = line_under(s, NULL, given);
	bool *writes = scope_alloc(s, line.steps.len);
	size_t at = 0;

	for (size_t i = 0; i < line.steps.len; i++)
		writes[i] = step_writes(line.steps.at[i]);
	while (!line.steps.at[at]->checks.len)
		at++;

	const struct check *check = line.steps.at[at]->checks.at;
	enum exclusion why = proof_exclusion(&line, at, check, check->dir, writes);

	return str_fmt(s, "%s, %s: %s", why ? exclusion_names[why] : "counts",
	               proof_blames(&line, at) ? "blamed" : "spared", proof_plain_form(s, line.steps.at[at]));
}

static const struct row lines[] = {
	{ "npm test", "counts, blamed: npm test" },
	{ "cd 'a b' && npm test && echo ok", "counts, blamed: cd 'a b' && npm test" },
	{ "npm test && false", "counts, spared: npm test" },
	{ "set -o pipefail; npm test | tee /dev/null", "counts, blamed: npm test" },
	{ "npm test | tail", "exit-code, blamed: set -o pipefail; npm test 2>&1 | tail -40" },
	{ "set -e; npm test; echo done", "exit-code, blamed: npm test" },
	{ "npm test &", "background, blamed: npm test" },
	{ "sh -c 'npm test'", "nested, spared: npm test" },
	{ "cd $x && npm test", "directory, blamed: npm test" },
	{ "git stash && npm test && git stash pop", "writers, spared: npm test" },
	{ "touch a && npm test && npm run lint", "counts, spared: npm test" },
	{ "touch a && npm test && ls > /dev/null", "counts, spared: npm test" },
	{ "NPM_TOKEN=abc npm test", "counts, blamed: NPM_TOKEN=*** npm test" },
};

int main(void)
{
	return RUN_ROWS(rulings, ruled) + RUN_ROWS(runs, proved) + RUN_ROWS(histories, added_up) +
	               RUN_ROWS(lines, provable) >
	       0;
}
