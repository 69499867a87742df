/* Which of the policy's rules holds for a side effect, by what it will do once the line has got that far. */
#include "base/clock.h"
#include "gate/tool_call.h"

/* NULL if an earlier command goes to a branch that its words do not name. */
static const char *branch_by_then(const struct tool_call *c, const struct proposed_action *proposed)
{
	const char *branch = proposed->action.branch;

	for (size_t i = 0; i < proposed->step; i++) {
		const struct step *step = c->line.steps.at[i];

		/* `git rebase main` ends where it began. */
		if ((step->changes & CHANGES_BRANCH) &&
		    !(step->words.len == 3 && str_eq(step->words.at[1].text, "rebase")))
			branch = step->place.conditional ? NULL : step->switches_to;
	}
	return branch;
}

void gather_rule_facts(struct gate *g, const struct tool_call *c, struct proposed_action *proposed,
                       struct resolve_cache *cache)
{
	scope *s = g->s;
	const struct policy *policy = proposed->worktree->policy;
	struct action then = proposed->action;
	struct target target = proposed->target, foreseen;

	then.branch = branch_by_then(c, proposed);
	then.binding = BIND_NOW;
	if (!str_eq(then.branch, proposed->action.branch) && target_resolve(&foreseen, s, cache, &then) == 0)
		target = foreseen;
	then.expect = target.expect;
	proposed->action.description = gate_storable(s, action_describe(s, &then), 300);
	EACH(traits, target.traits) {
		traits->words = proposed->words->words;

		struct policy_rule rule = policy_rule_for(s, policy, then.kind, traits, clock_now());

		add_action_fact(s, proposed, fact_of_rule(policy, rule));
		if (target.drops_commits && traits->force == YES && !rule.about_force)
			add_action_fact(s, proposed, (struct fact){ FACT_DROPS_COMMITS });
	}
}
