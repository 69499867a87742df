/* From what is known about one command to its verdict. Pure. */
#ifndef BW_RULES_DECIDE_H
#define BW_RULES_DECIDE_H

#include <bw/policy.h>

enum fact {
	FACT_OVER_LIMIT,
	FACT_PERSONS_COMMAND,
	FACT_GUARDED,
	FACT_BAD_POLICY,
	FACT_RULE_DENIES,
	FACT_CANNOT_DECIDE,
	FACT_BLOCKED,
	FACT_DONE,
	FACT_HIDDEN_EXIT,
	FACT_HIDDEN_TARGET,
	FACT_UNPROVED,
	FACT_WORKFLOW_DENIES,
	FACT_MAYBE_DONE,
	FACT_UNRESOLVED,
	FACT_RULE_ASKS,
	FACT_RULE_ALLOWS,
	FACTS
};

/** Each fact that holds, as the sentence that tells the agent so. */
typedef struct {
	const char *why[FACTS];
} facts;

struct ruling {
	bw_decision decision;
	const char *rule, *why;
};
/** With no fact at all, it denies. */
struct ruling decide(const facts *known);

#endif
