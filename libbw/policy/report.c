/* The rules in force, as `bw policy` shows them. */
#include "kinds/kinds.h"
#include "policy/policy.h"

static void add_patterns(scope *s, json_t *into, const patterns *argv)
{
	EACH(words, *argv) {
		json_t *list = js_list(s, words);
		bool seen = false;

		EACH_JSON(earlier, into)
			seen |= json_equal(earlier, list);
		if (!seen)
			js_add(s, into, list);
	}
}

static json_t *check_report(scope *s, const struct policy *policy, const char *kind)
{
	const struct policy_check *main = policy_check(policy, kind);
	json_t *argv = js_array(s);

	EACH(check, policy->checks)
		if (str_eq(check->kind, kind))
			add_patterns(s, argv, &check->argv);
	return js_object(
	        s,
	        "kind:s required:b builtin:b exact:b whole:b summary:b run:s cwd:s scope:o argv:o timeout:O",
	        kind, strs_has(&policy->require, kind), str_among(kind, BUILTIN_CHECKS) && !main->exact,
	        main->exact, main->whole, !main->no_summary, main->run_text,
	        main->exact || main->whole ? main->cwd : NULL,
	        main->scope.len ? js_list(s, &main->scope) : NULL, argv,
	        main->timeout ? js_integer(s, main->timeout) : NULL);
}

static json_t *with_rule(scope *s, json_t *report, struct policy_rule rule)
{
	js_set(s, report, "decision:s written:s expiresAt:s expired:b", policy_decision_name(rule.decision),
	       policy_decision_name(rule.written), rule.expires, rule.expired);
	return report;
}

static json_t *action_report(scope *s, const struct policy *policy, const char *kind, int64_t now)
{
	struct policy_rule rule = policy_rule(policy, kind, now);
	json_t *argv = js_array(s);
	strs tools = { 0 }, any_of = { 0 };

	EACH(action, policy->actions) {
		if (!str_eq(action->kind, kind))
			continue;
		add_patterns(s, argv, &action->argv);
		strs_add_all(s, &tools, action->tools.at);
		strs_add_all(s, &any_of, action->any_of.at);
	}
	strs needs = policy_required_for(s, policy, kind);
	json_t *report = js_object(s, "kind:s custom:b minor:b origin:s argv:o tools:l require:l", kind,
	                           !policy_builtin_kind(policy, kind), policy_is_minor(policy, kind),
	                           rule.own ? "rule" : "default", argv, &tools, &needs);

	js_set(s, report, "onlyRecorded:B cases:o shared:s once:b anyOf:l", policy_only_records(policy, kind),
	       policy_cases(s, policy, kind), policy_shared_through(policy, kind),
	       policy_keeps_record(policy, kind), &any_of);
	return with_rule(s, report, rule);
}

json_t *policy_report(scope *s, const struct policy *policy, int64_t now)
{
	strs check_kinds = policy_check_kinds(s, policy), action_kinds = policy_action_kinds(s, policy);
	json_t *checks = js_array(s), *actions = js_array(s);

	EACH(kind, check_kinds)
		js_add(s, checks, check_report(s, policy, *kind));
	EACH(kind, action_kinds)
		js_add(s, actions, action_report(s, policy, *kind, now));
	json_t *report =
	        js_object(s,
	                  "source:s error:s vanished:b digest:s require:l ignore:l checks:o actions:o "
	                  "opaque:o tdd:o review:o",
	                  policy->source, policy->error, policy->vanished,
	                  policy->error ? NULL : policy_digest(s, policy), &policy->require, &policy->ignore,
	                  checks, actions, with_rule(s, js_object(s, ""), policy_rule(policy, NULL, now)),
	                  js_get(policy->doc, "tdd"), js_get(policy->doc, "review"));

	js_set(s, report, "protect:l caveats:s", &policy->protect,
	       str_or(js_str(js_get(policy->doc, "evidence"), "caveats"), "send-back"));
	return report;
}
