/* Reading a policy, and what is said about one that cannot be read. The rows write ' for ". */
#include "base/clock.h"
#include "lines.h"

static struct policy *parsed(scope *s, const char *given)
{
	const char *json = with_double_quotes(s, given);
	struct policy *policy;

	return policy_parse(&policy, s, json, strlen(json)) < 0 ? NULL : policy;
}

static const char *reading(scope *s, const char *given)
{
	const struct policy *policy = parsed(s, given);

	return single_quoted(s, policy ? js_dump(s, policy->doc) : str_after(s->message, "Invalid policy: "));
}

static const struct row accepted[] = {
	{ "{}", "{}" },
	{ "\357\273\277\r\n{'$schema': 'x',\r\n'version': 1.0}\r\n", "{}" },
	{ "{'Opaque': ' DENY '}", "{'opaque':{'decision':'deny'}}" },
	{ "{'opaque': null, 'completion': {'require': null}}", "{'completion':{}}" },
	{ "{'evidence': {'ignore': []}}", "{'evidence':{'ignore':[]}}" },
	{ "{'evidence': {'ignore': ['./a\\\\b/']}}", "{'evidence':{'ignore':['a/b']}}" },
	{ "{'evidence': {'ignore': [' docs ']}}", "{'evidence':{'ignore':['docs']}}" },
	{ "{'actions': {'rules': {'Git-Push': 'allow'}}}",
	  "{'actions':{'rules':{'git-push':{'decision':'allow'}}}}" },
	{ "{'opaque': {'decision': 'ask', 'note': 1}}", "{'opaque':{'decision':'ask'}}" },
};

static const struct row syntax_errors[] = {
	{ "", "line 1: unexpected token near end of file (the file is empty)" },
	{ "{\n'version': 1,\n}", "line 3: string or '}' expected near '}' (remove the comma before it)" },
	{ "{\n// note\n}", "line 2: string or '}' expected near '/' (JSON has no comments)" },
	{ "{'version': 1\n'opaque': 'ask'}",
	  "line 2: '}' expected near ''opaque'' (a comma is missing before it)" },
	{ "{'protect': [{}\n{}]}", "line 2: ']' expected near '{' (a comma is missing before it)" },
	{ "```json\n{}\n```", "line 1: invalid token near '`' (remove the Markdown fence)" },
	{ "{“version”: 1}",
	  "line 1: string or '}' expected near '“' (JSON takes only straight double quotes)" },
	{ "{'opaque': 'deny', 'opaque': 'allow'}",
	  "line 1: duplicate object key near ''opaque'' (keep one of the two)" },
	{ "\377\376{", "line 1: unable to decode byte 0xff (save the file as UTF-8)" },
};

static const struct row shape_errors[] = {
	{ "[]", "the whole file must be an object, not []" },
	{ "{'version': 2}", "version 2 is newer than this bw reads; upgrade bw" },
	{ "{'version': '1'}", "version must be the number 1, not '1'" },
	{ "{'action': {}}", "unknown key action; did you mean 'actions'?" },
	{ "{'opaque': 'ask', 'OPAQUE': 'allow'}",
	  "opaque is given twice, in different letter case; keep one" },
	{ "{'opaque': 'alow'}", "opaque cannot be 'alow'; did you mean 'allow'?" },
	{ "{'opaque': true}", "opaque cannot be true; use one of: allow, ask, deny" },
	{ "{'opaque': {}}", "opaque needs 'decision'" },
	{ "{'opaque': {'decision': 'ask', 'expiresAt': 'foo 1'}}",
	  "opaque.expiresAt must be a date such as 2027-01-31 or 2027-01-31T18:00:00Z, not 'foo 1'" },
	{ "{'completion': {'require': ['tset']}}",
	  "completion.require: there is no kind 'tset'; did you mean 'test'?" },
	{ "{'completion': {'require': 'test'}}", "completion.require must be a list, not 'test'" },
	{ "{'actions': {'rules': {'gitpush': 'deny'}}}",
	  "actions.rules: there is no kind 'gitpush'; did you mean 'git-push'?" },
	{ "{'actions': {'custom': {}}}", "actions.custom must be a list, not {}" },
	{ "{'actions': {'custom': [{'kind': 'a'}]}}", "actions.custom[0] needs 'argv' or 'tools'" },
	{ "{'actions': {'custom': [{'kind': 'git-push', 'tools': ['a']}]}}",
	  "actions.custom[0].kind: 'git-push' is built in; choose another name" },
	{ "{'evidence': {'ignore': ['.']}}", "evidence.ignore[0] must be a path below the root, not '.'" },
	{ "{'evidence': {'ignore': ['../a']}}", "evidence.ignore[0] must be a path inside the repository, "
	                                        "written from its root without '..', not '../a'" },
	{ "{'evidence': {'kinds': [{'kind': 'a'}]}}", "evidence.kinds[0] needs 'run' or 'argv'" },
	{ "{'evidence': {'kinds': [{'kind': 'a', 'argv': ['make']}]}}",
	  "evidence.kinds[0].argv[0] must be a list of words, such as ['make', 'test'], not 'make'" },
	{ "{'evidence': {'kinds': [{'kind': 'a', 'argv': [[]]}]}}",
	  "evidence.kinds[0].argv[0] must not be empty" },
	{ "{'evidence': {'kinds': [{'kind': 'a', 'run': 'a', 'cwd': 'b'}]}}",
	  "evidence.kinds[0].cwd needs 'exact': true or 'whole': true" },
	{ "{'evidence': {'kinds': [{'kind': 'a', 'argv': [['a']], 'whole': true}]}}",
	  "evidence.kinds[0].whole needs 'run', the command that is the whole check" },
	{ "{'evidence': {'kinds': [{'kind': 'a', 'run': 'a'}, {'kind': 'a', 'run': 'b', 'exact': true}]}}",
	  "evidence.kinds[1].exact differs from an earlier 'a' entry" },
};

/* A row is the `actions` section. The answer is the rule for a push as 2027 begins. */
static const char *rule_for_push(scope *s, const char *given)
{
	const struct policy *policy = parsed(s, str_fmt(s, "{'actions': {%s}}", given));
	int64_t now;

	clock_parse(&now, "2027-01-01");
	return policy ? policy_decision_name(policy_rule(policy, "git-push", now).decision) : s->message;
}

static const struct row rules[] = {
	{ "", "ask" },
	{ "'default': 'deny'", "deny" },
	{ "'default': 'deny', 'rules': {'git-push': 'allow'}", "allow" },
	{ "'rules': {'gh-write': 'allow'}", "ask" },
	{ "'default': {'decision': 'allow', 'expiresAt': '2027-01-01T00:00:01Z'}", "allow" },
	{ "'default': {'decision': 'allow', 'expiresAt': '2027-01-01'}", "ask" },
	{ "'default': {'decision': 'deny', 'expiresAt': '2026-01-01'}", "ask" },
};

/* A row is the rest of a `test` entry. The answer is its own command, then each pattern that counts. */
static const char *own_command(scope *s, const char *given)
{
	const struct policy *policy =
	        parsed(s, str_fmt(s, "{'evidence': {'kinds': [{'kind': 'test', %s}]}}", given));
	strs parts = { 0 };

	if (!policy)
		return s->message;
	PUSH(s, parts, str_or(policy->checks.at->run_text, "none"));
	EACH(pattern, policy->checks.at->argv)
		PUSH(s, parts, strs_join(s, pattern, ","));
	return strs_join(s, &parts, " / ");
}

static const struct row own_commands[] = {
	{ "'run': 'make ci'", "make ci / make,ci" },
	{ "'run': ['./run', 'a b']", "./run 'a b' / ./run,a b" },
	{ "'run': 'make && ./run'", "make && ./run" },
	{ "'run': 'make $GOAL'", "make $GOAL" },
	{ "'argv': [['make', 'ci']]", "none / make,ci" },
	{ "'argv': [['a', '*'], ['b']], 'exact': true", "b / a,* / b" },
};

static const char *stored(scope *s, const char *given)
{
	const struct policy *policy =
	        parsed(s, str_fmt(s, "{'evidence': {'kinds': [{'kind': 'test', %s}]}}", given));

	if (!policy)
		return s->message;
	return single_quoted(s, js_dump(s, js_get(js_get(policy_storable(s, policy), "evidence"), "kinds")));
}

static const struct row secrets[] = {
	{ "'run': 'API_KEY=hush make ci'", "[{'kind':'test','run':'API_KEY=*** make ci'}]" },
	{ "'argv': [['ci', '--token', 'hush']]", "[{'kind':'test','argv':[['ci','--token','***']]}]" },
};

int main(void)
{
	return RUN_ROWS(accepted, reading) + RUN_ROWS(syntax_errors, reading) +
	               RUN_ROWS(shape_errors, reading) + RUN_ROWS(rules, rule_for_push) +
	               RUN_ROWS(own_commands, own_command) + RUN_ROWS(secrets, stored) >
	       0;
}
