/* From what is known about one command to its verdict. Pure. */
#ifndef BW_RULES_DECIDE_H
#define BW_RULES_DECIDE_H

#include "model/action.h"
#include "policy/policy.h"

/** In the order in which they decide, so the strictest come first. */
enum fact_type {
	FACT_OVER_LIMIT,
	FACT_PERSONS_COMMAND,
	FACT_GUARDED_PATH,
	FACT_SWEEPS_GUARDED_PATH,
	FACT_BAD_POLICY,
	FACT_RULE_DENIES,
	FACT_DISCARD_DENIED,
	FACT_BAD_LEDGER,
	FACT_RESOLVE_FAILED,
	FACT_CLAIM_FAILED,
	FACT_BLOCKED,
	FACT_TWICE_ON_LINE,
	FACT_DONE,
	FACT_HIDDEN_EXIT,
	FACT_HIDDEN_TARGET,
	FACT_NOT_CLAIMABLE,
	FACT_DELIVERY_UNKNOWN,
	FACT_UNPROVED,
	FACT_WORKFLOW_DENIES,
	FACT_MINOR_TWICE_ON_LINE,
	FACT_MAYBE_DONE,
	FACT_MAYBE_BLOCKED,
	FACT_CAVEAT,
	FACT_UNRESOLVED,
	FACT_DROPS_COMMITS,
	FACT_DISCARD_ASKS,
	FACT_RULE_EXPIRED,
	FACT_POLICY_GONE,
	FACT_RULE_ASKS,
	FACT_RULE_ALLOWS,
	FACT_NO_RULE
};

struct evidence;
struct proposed_action;

/** Something that holds of a command. gate/reasons.c puts the one that decides into words. */
struct fact {
	enum fact_type type;
	const char *subject; /* The path, command or commit that it is about. */
	const char *cause;   /* What the reader, the policy, the system or the workflow said. */
	const struct action *blocker;
	const struct evidence *evidence;
	const struct proposed_action *proposed; /* NULL if it is about a line, not an action. */
	bool conditional, guessed;              /* As in the rule that it comes from. */
};
typedef VEC(struct fact) facts;

/** The fact that decides. With none at all, that is FACT_NO_RULE, which denies. */
const struct fact *deciding_fact(facts known);
bw_decision fact_decision(const struct fact *fact);
/** The name that `bw explain` gives its rule. */
const char *fact_rule_name(const struct fact *fact);
bool facts_deny(facts known);

/** What one of the policy's rules comes to. */
struct fact fact_of_rule(const struct policy *policy, struct policy_rule rule);

#endif
