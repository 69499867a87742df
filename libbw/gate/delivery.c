/* What the policy asks of the content that an action delivers: fresh evidence, and a review. */
#include "base/text.h"
#include "gate/evidence.h"
#include "gate/prelude.h"
#include "gate/tool_call.h"

enum { MOST_JUDGED = 8 };

/* A check of the files as they are says nothing of a commit from which they differ. */
static const char *uncommitted_in(scope *s, struct worktree *worktree, const struct snapshot *commit)
{
	struct snapshot *now;
	strs paths;

	return worktree_snapshot(&now, s, worktree) == 0 &&
	                       snapshot_changes(&paths, s, worktree->repo, commit->tree, now->tree) &&
	                       paths.len
	               ? text_some(s, &paths)
	               : NULL;
}

static bool is_proved(scope *s, struct proposed_action *proposed, const strs *kinds, const char *commit)
{
	struct worktree *worktree = proposed->worktree;
	struct fact lack = { FACT_UNPROVED, commit };
	struct snapshot *files;

	if (worktree_snapshot_of(&files, s, worktree, commit) < 0 || worktree_read(s, worktree) < 0)
		lack.cause = str_copy(s, s->message);
	else if ((lack.evidence = evidence_judge(s, worktree, kinds, files))->clean)
		return true;
	else if (commit)
		lack.cause = uncommitted_in(s, worktree, files);
	lack.type = lack.evidence && lack.evidence->ok ? FACT_CAVEAT : FACT_UNPROVED;
	add_action_fact(s, proposed, lack);
	return lack.type == FACT_CAVEAT;
}

static bool changes_files_first(const struct tool_call *c, const struct proposed_action *proposed)
{
	for (size_t i = 0; i < proposed->step; i++)
		if (step_writes(c->line.steps.at[i]) && !c->line.steps.at[i]->checks.len &&
		    !c->line.steps.at[i]->actions.len)
			return true;
	return false;
}

/* The watcher will have the very commit, and the checks that ran on the line. */
static bool is_left_to_watcher(const struct gate *g, const struct tool_call *c,
                               const struct proposed_action *proposed)
{
	const struct step *step = c->line.steps.at[proposed->step];
	bool comes_late = proposed->changed || proposed->action.binding ||
	                  (c->runs.len && c->runs.at->step < proposed->step) || step->starter;

	return comes_late && !g->watching && g->event.tool == BW_TOOL_SHELL && prelude_in_force(g) &&
	       str_among(step->program, "git gh") && prelude_links(g->s, step) &&
	       str_starts(step_text(g->s, step), step->program) && !step->elsewhere &&
	       !strstr(c->text, "PATH=");
}

static bool line_shows(scope *s, const struct tool_call *c, struct proposed_action *proposed,
                       const struct delivery *delivery)
{
	bool changed = proposed->action.binding >= BIND_LATE ||
	               (delivery->commits.len ? proposed->changed : changes_files_first(c, proposed));
	const char *instead =
	        proposed->action.unresolved
	                ? "Do it in two steps: first find its target, then run it with that spelled out"
	                : delivery->instead;

	if (!instead && !changed && delivery->commits.len > MOST_JUDGED)
		instead = str_fmt(s, "Push at most %d refs at a time", MOST_JUDGED);
	if (instead || changed)
		add_action_fact(s, proposed, (struct fact){ FACT_DELIVERY_UNKNOWN, .cause = instead });
	return !instead && !changed;
}

static void require_proof(struct gate *g, const struct tool_call *c, struct proposed_action *proposed,
                          const strs *checks, bool review)
{
	scope *s = g->s;
	struct delivery delivery = action_delivery(s, &proposed->action);
	const strs *commits = &delivery.commits;

	proposed->action.proof_deferred = is_left_to_watcher(g, c, proposed);
	/* We may be wrong that it cannot start. */
	if (proposed->target.impossible && !commits->len && delivery.nothing) {
		delivery.nothing = false;
		strs_add_all(s, &delivery.commits, LIST(proposed->action.head));
	}
	if (proposed->action.proof_deferred || !line_shows(s, c, proposed, &delivery) || delivery.nothing)
		return;
	for (size_t i = 0; checks->len && (i < commits->len || !i); i++)
		if (!is_proved(s, proposed, checks, commits->len ? commits->at[i] : NULL))
			return;
	json_t *details =
	        js_object(s, "kind:s commits:l remote:s", proposed->action.kind, commits, delivery.remote);
	const char *refusal =
	        review ? extension_ask(g, proposed->worktree, true, js_object(s, "delivery:o", details))
	               : NULL;

	if (refusal)
		add_action_fact(s, proposed, (struct fact){ FACT_WORKFLOW_DENIES, .cause = refusal });
}

void gather_delivery_facts(struct gate *g, struct tool_call *c)
{
	EACH(proposed, c->actions) {
		strs checks = policy_required_for(g->s, proposed->worktree->policy, proposed->action.kind);
		bool review = policy_requires_review(g->s, proposed->worktree->policy, proposed->action.kind);

		/* What the session's repository requires is about its own content. */
		if ((checks.len || review) && !proposed->worktree->borrowed && !facts_deny(proposed->known))
			require_proof(g, c, proposed, &checks, review);
	}
}
