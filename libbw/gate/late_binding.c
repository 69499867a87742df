/* What the rest of a line does to the target of a side effect. */
#include "base/path.h"
#include "gate/tool_call.h"

static bool leaves_branch(const struct step *step)
{
	EACH(word, step->words)
		if (str_among(word->text, "-d --delete-branch"))
			return step->changes & CHANGES_BRANCH;
	return false;
}

/* Once the line has ended, only the branch that it began on can still be found. */
static bool loses_target(const struct proposed_action *proposed, unsigned before, unsigned after)
{
	bool on_first_branch = !(before & CHANGES_BRANCH) && proposed->action.branch;

	return (after & proposed->target.obscured_by) ||
	       (proposed->target.by_words && (after & CHANGES_BRANCH) && !on_first_branch);
}

void choose_binding(scope *s, const struct tool_call *c, struct proposed_action *proposed)
{
	unsigned before = 0, after = leaves_branch(c->line.steps.at[proposed->step]) ? CHANGES_BRANCH : 0;
	const struct target *target = &proposed->target;
	struct action *action = &proposed->action;

	for (size_t i = 0; i < c->line.steps.len; i++) {
		const struct step *step = c->line.steps.at[i];

		before |= i < proposed->step ? step->changes : 0;
		after |= i > proposed->step ? step->changes : 0;
		before |= i < proposed->step && target->by_words && step->writes.len ? CHANGES_UNSEEN : 0;
		action->edited_after |=
		        i > proposed->step && target->by_words && !step->place.fed && step_writes(step);
		proposed->surely_changed |= i < proposed->step && step->place.exit_masking == SH_DECIDES &&
		                            (step->always_changes & target->depends);
	}
	bool unborn = (before & CHANGES_WORKTREE) && !path_is_dir(action->location);

	before |= unborn ? CHANGES_BRANCH : 0;
	proposed->changed = before & (target->depends ? target->depends | CHANGES_UNSEEN : 0);
	if (target->uses_branch && (before & after & CHANGES_BRANCH))
		action->unresolved = "the line changes the branch both before and after it";
	if (unborn && target->by_words && !proposed->surely_changed && !action->minor)
		action->unresolved = "its worktree does not exist yet";
	action->rebranched = before & CHANGES_BRANCH;
	action->expect = target->expect;
	action->key = effects_digest(s, target->effects);
	if (before & target->depends) {
		action->binding = after & target->depends ? BIND_OBSCURED : BIND_LATE;
		if (!action->minor && !proposed->unrecorded && !proposed->wrapped &&
		    !c->line.steps.at[proposed->step]->starter && loses_target(proposed, before, after))
			add_action_fact(s, proposed, (struct fact){ FACT_HIDDEN_TARGET });
		return;
	}
	action->binding = proposed->changed && !(after & target->depends) ? BIND_AGAIN : BIND_NOW;
	action->effects = target->effects;
	action->impossible = target->impossible;
}
