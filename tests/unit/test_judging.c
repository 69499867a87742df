/* From facts to a verdict, from runs to evidence, and from a line to what it can prove. */
#include "lines.h"
#include "rules/decide.h"
#include "rules/fresh.h"
#include "rules/proof.h"

#include <stdlib.h>

static const char *const fact_names[FACTS] = {
	[FACT_OVER_LIMIT] = "limit",         [FACT_PERSONS_COMMAND] = "persons",
	[FACT_GUARDED] = "guarded",          [FACT_BAD_POLICY] = "invalid",
	[FACT_RULE_DENIES] = "denies",       [FACT_CANNOT_DECIDE] = "broken",
	[FACT_BLOCKED] = "blocked",          [FACT_DONE] = "done",
	[FACT_HIDDEN_EXIT] = "hidden",       [FACT_UNPROVED] = "unproved",
	[FACT_WORKFLOW_DENIES] = "workflow", [FACT_MAYBE_DONE] = "maybe",
	[FACT_UNRESOLVED] = "unresolved",    [FACT_RULE_ASKS] = "asks",
	[FACT_RULE_ALLOWS] = "allows",
};

static const char *ruled(scope *s, const char *given)
{
	facts known = { 0 };

	for (int fact = 0; fact < FACTS; fact++)
		known.why[fact] =
		        fact_names[fact] && str_among(fact_names[fact], given) ? fact_names[fact] : NULL;
	struct ruling ruling = decide(&known);

	return str_fmt(s, "%s %s: %s", policy_decision_name(ruling.decision), ruling.rule, ruling.why);
}

static const struct row rulings[] = {
	{ "", "deny no-rule: no rule allows it" },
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
};

static json_t *parsed(scope *s, const char *json)
{
	return js_parse(s, with_double_quotes(s, json), strlen(json), 0, NULL);
}

static const char *proved(scope *s, const char *given)
{
	json_t *run = parsed(s, "{'exitCode':0,'treeBefore':'a','treeAfter':'a'}");

	json_object_update(run, parsed(s, given));
	return evidence_status_name(run_proves(run));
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
static const char *tallied(scope *s, const char *given)
{
	strs all = strs_split(s, given, ",");
	json_t *tally = js_object(s, "");
	int64_t where;

	EACH(text, all) {
		strs words = strs_split(s, *text, " "), args = { words.at + 3, words.len - 3 };

		tally_add(s, tally,
		          js_object(s, "exitCode:i attributed:b tool:s dir:s args:l treeBefore:s treeAfter:s",
		                    (int)strtol(*words.at, NULL, 10), **words.at != '?', words.at[1],
		                    words.at[2], &args, "a", "a"),
		          text - all.at + 1);
	}
	bw_evidence_status status = tally_status(&where, tally);

	return str_fmt(s, "%s %lld", evidence_status_name(status), (long long)where);
}

static const struct row tallies[] = {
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
	struct exclusion why = proof_exclusion(s, policy_default(s), &line, at, check, check->dir, writes);

	return str_fmt(s, "%s, %s: %s", str_or(why.name, "counts"),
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
	return RUN_ROWS(rulings, ruled) + RUN_ROWS(runs, proved) + RUN_ROWS(tallies, tallied) +
	               RUN_ROWS(lines, provable) >
	       0;
}
