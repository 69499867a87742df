#include "rules/decide.h"

/* A row holds from its fact to the next row's. */
static const struct rule {
	enum fact_type from;
	bw_decision decision;
	const char *name;
} rules[] = {
	{ FACT_OVER_LIMIT, BW_DENY, "limit" },
	{ FACT_PERSONS_COMMAND, BW_DENY, "persons-command" },
	{ FACT_GUARDED_PATH, BW_DENY, "guarded-path" },
	{ FACT_BAD_POLICY, BW_DENY, "invalid-policy" },
	{ FACT_RULE_DENIES, BW_DENY, "policy" },
	{ FACT_BAD_LEDGER, BW_DENY, "cannot-decide" },
	{ FACT_BLOCKED, BW_DENY, "unknown-means-stop" },
	{ FACT_TWICE_ON_LINE, BW_DENY, "at-most-once" },
	{ FACT_HIDDEN_EXIT, BW_DENY, "hidden-exit-code" },
	{ FACT_HIDDEN_TARGET, BW_DENY, "hidden-target" },
	{ FACT_DELIVERY_UNKNOWN, BW_DENY, "required-evidence" },
	{ FACT_WORKFLOW_DENIES, BW_DENY, "workflow" },
	{ FACT_MINOR_TWICE_ON_LINE, BW_ASK, "possible-repeat" },
	{ FACT_MAYBE_BLOCKED, BW_ASK, "unknown-means-stop" },
	{ FACT_CAVEAT, BW_ASK, "caveat" },
	{ FACT_UNRESOLVED, BW_ASK, "unknown-target" },
	{ FACT_DROPS_COMMITS, BW_ASK, "drops-commits" },
	{ FACT_DISCARD_ASKS, BW_ASK, "discard" },
	{ FACT_RULE_EXPIRED, BW_ASK, "policy" },
	{ FACT_RULE_ALLOWS, BW_ALLOW, "policy" },
	{ FACT_NO_RULE, BW_DENY, "no-rule" },
};

static const struct rule *rule_of(const struct fact *fact)
{
	const struct rule *rule = rules + COUNT(rules) - 1;

	while (rule->from > fact->type)
		rule--;
	return rule;
}

const struct fact *deciding_fact(facts known)
{
	static const struct fact none = { FACT_NO_RULE };
	const struct fact *first = &none;

	EACH(fact, known)
		first = fact->type < first->type ? fact : first;
	return first;
}

bw_decision fact_decision(const struct fact *fact)
{
	return rule_of(fact)->decision;
}

const char *fact_rule_name(const struct fact *fact)
{
	return rule_of(fact)->name;
}

bool facts_deny(facts known)
{
	return fact_decision(deciding_fact(known)) == BW_DENY;
}

struct fact fact_of_rule(const struct policy *policy, struct policy_rule rule)
{
	struct fact fact = { .conditional = rule.conditional, rule.guessed };

	fact.type = policy->error               ? FACT_BAD_POLICY
	            : rule.decision == BW_ALLOW ? FACT_RULE_ALLOWS
	            : rule.decision == BW_DENY  ? FACT_RULE_DENIES
	            : rule.expired              ? FACT_RULE_EXPIRED
	            : policy->vanished          ? FACT_POLICY_GONE
	                                        : FACT_RULE_ASKS;
	fact.cause = str_or(policy->error, rule.expired ? rule.expires : NULL);
	return fact;
}
