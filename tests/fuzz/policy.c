/* Any bytes as a policy file. */
#include "policy/policy.h"

#include "base/canonical.h"
#include "fuzz.h"
#include "rules/line.h"

void fuzz_one(scope *s, const char *bytes, size_t len)
{
	static const char line[] = "cd web && make test a; ./deploy.sh \"$x\" | git push";
	struct policy *policy, *again;

	if (policy_parse(&policy, s, bytes, len) < 0) {
		REQUIRE(!policy && str_starts(s->message, "Invalid policy: "));
		return;
	}
	/* The ledger keeps the last valid policy in this form, so it must read back. */
	const char *stored = canonical(s, policy_storable(s, policy));

	REQUIRE(policy_parse(&again, s, stored, strlen(stored)) == 0);
	strs kinds = policy_action_kinds(s, policy);

	EACH(kind, kinds)
		REQUIRE(policy_rule(policy, *kind, 0).decision == policy_rule(again, *kind, 0).decision);
	EACH(kind, policy->require)
		REQUIRE(strs_has(&again->require, *kind) && policy_definition(s, policy, *kind));
	REQUIRE(js_dump(s, policy_report(s, policy, 0)));
	REQUIRE(!line_read(s, policy, line, strlen(line), NULL, NULL).opaque);
	REQUIRE(line_of_tool(s, policy, "mcp__a__b", "{}", NULL, NULL).steps.len == 1);
}
