/* What the rest of a line does to the target of a side effect. */
#include "base/canonical.h"
#include "base/path.h"
#include "gate/reading.h"

static bool leaves_branch(const struct step *step)
{
	EACH(word, step->words)
		if (str_among(word->text, "-d --delete-branch"))
			return step->changes & CHANGES_BRANCH;
	return false;
}

/* Once the line has ended, only the branch that it began on can still be found. */
static bool loses_target(const struct deed *deed, unsigned before, unsigned after)
{
	bool on_first_branch = !(before & CHANGES_BRANCH) && js_str(deed->data, "branch");

	return (after & deed->aim.blurs) ||
	       (deed->aim.by_head && (after & CHANGES_BRANCH) && !on_first_branch);
}

/* Where an earlier command changes the target, it is bound once the line has ended. */
void deed_note_moves(scope *s, const call *c, struct deed *deed)
{
	unsigned before = 0, after = leaves_branch(c->line.steps.at[deed->step]) ? CHANGES_BRANCH : 0;

	for (size_t i = 0; i < c->line.steps.len; i++) {
		const struct step *step = c->line.steps.at[i];

		before |= i < deed->step ? step->changes : 0;
		after |= i > deed->step ? step->changes : 0;
		deed->surely_moved |= i < deed->step && step->place.exit_masking == SH_DECIDES &&
		                      (step->always_changes & deed->aim.depends);
	}
	bool unborn = (before & CHANGES_WORKTREE) && !path_is_dir(js_str(deed->data, "location"));

	before |= unborn ? CHANGES_BRANCH : 0;

	bool late = before & deed->aim.depends, blurred = after & deed->aim.depends;
	bool minor = js_is(deed->data, "minor");

	deed->moved = before & (deed->aim.depends ? deed->aim.depends | CHANGES_UNSEEN : 0);
	if (deed->aim.uses_branch && (before & after & CHANGES_BRANCH))
		js_set(s, deed->data, "unresolved:s", "the line changes the branch both before and after it");
	if (unborn && deed->aim.by_head && !deed->surely_moved && !minor)
		js_set(s, deed->data, "unresolved:s", "its worktree does not exist yet");
	if (late && !minor && loses_target(deed, before, after))
		deed->known.why[FACT_HIDDEN_TARGET] = str_fmt(
		        s,
		        "%s: the line changes its target both before and after it, so bw could not record "
		        "what it acted on. End the line with `%s`, and run the rest afterwards",
		        deed->action->kind, proof_plain_form(s, c->line.steps.at[deed->step]));
	js_set(s, deed->data, "late:B blurred:B rebind:B rebranched:B", late, late && blurred,
	       late || (deed->moved && !blurred), (before & CHANGES_BRANCH) != 0);
	js_set(s, deed->data, "effects:o expect:o impossible:S key:s", late ? js_array(s) : deed->aim.effects,
	       deed->aim.expect, late ? NULL : deed->aim.impossible, canonical_digest(s, deed->aim.effects));
}
