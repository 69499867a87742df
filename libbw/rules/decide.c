#include "rules/decide.h"

#include "base/scope.h"

/* The first that holds decides, so the strictest come first. */
static const struct {
	enum fact when;
	bw_decision decision;
	const char *rule;
} rules[] = {
	{ FACT_OVER_LIMIT, BW_DENY, "limit" },
	{ FACT_PERSONS_COMMAND, BW_DENY, "persons-command" },
	{ FACT_GUARDED, BW_DENY, "guarded-path" },
	{ FACT_BAD_POLICY, BW_DENY, "invalid-policy" },
	{ FACT_RULE_DENIES, BW_DENY, "policy" },
	{ FACT_CANNOT_DECIDE, BW_DENY, "cannot-decide" },
	{ FACT_BLOCKED, BW_DENY, "unknown-means-stop" },
	{ FACT_DONE, BW_DENY, "at-most-once" },
	{ FACT_HIDDEN_EXIT, BW_DENY, "hidden-exit-code" },
	{ FACT_HIDDEN_TARGET, BW_DENY, "hidden-target" },
	{ FACT_UNPROVED, BW_DENY, "required-evidence" },
	{ FACT_WORKFLOW_DENIES, BW_DENY, "workflow" },
	{ FACT_MAYBE_DONE, BW_ASK, "possible-repeat" },
	{ FACT_UNRESOLVED, BW_ASK, "unknown-target" },
	{ FACT_RULE_ASKS, BW_ASK, "policy" },
	{ FACT_RULE_ALLOWS, BW_ALLOW, "policy" },
};

struct ruling decide(const facts *known)
{
	EACH_ROW(row, rules)
		if (known->why[row->when])
			return (struct ruling){ row->decision, row->rule, known->why[row->when] };
	return (struct ruling){ BW_DENY, "no-rule", "no rule allows it" };
}
