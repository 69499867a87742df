/*
 * A policy that changed during an agent's call can only tighten, until the person accepts it or edits it. The
 * ledger has the policy that was in force before. A small file names the content that waits, so that a plain
 * hook need not open the ledger to learn that none does.
 */
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/gate.h"

static const char *hold_file(scope *s, const struct worktree *worktree)
{
	return str_fmt(s, "%s/held-policy-%s", worktree->repo->state_dir, worktree->stamp);
}

void worktree_hold_policy(scope *s, struct worktree *worktree)
{
	if (!worktree->stamp || worktree->policy->error || worktree->policy->held)
		return;
	struct policy *trusted = worktree_seen_policy(s, worktree);

	if (!trusted)
		trusted = policy_default(s);
	if (!worktree->ledger || str_eq(policy_digest(s, trusted), policy_digest(s, worktree->policy)))
		return;
	worktree->loosenings = policy_loosenings(s, trusted, worktree->policy, clock_now());
	if (!worktree->loosenings.len)
		return;
	policy_hold(s, trusted, worktree->policy);
	worktree->policy = trusted;
}

void worktree_apply_hold(scope *s, struct worktree *worktree)
{
	if (path_exists(hold_file(s, worktree)))
		worktree_hold_policy(s, worktree);
}

void worktree_release_policy(scope *s, struct worktree *worktree, const struct actor *who)
{
	if (!worktree->policy->held)
		return;
	worktree->policy = (struct policy *)worktree->policy->held;
	worktree_note_policy(s, worktree, who);
	PUSH(s, worktree->ledger->taken_in, hold_file(s, worktree));
}

void gate_notice_policy_change(struct gate *g, struct worktree *worktree)
{
	scope *s = g->s;
	const char *before = g->who.session && worktree->stamp && !worktree->policy->held
	                             ? file_read_line(s, worktree_marker(s, worktree->repo, &g->who))
	                             : NULL;

	if (!before || str_starts(before, worktree->stamp))
		return;
	worktree_hold_policy(s, worktree);
	if (!worktree->policy->held)
		return;
	const char *news = str_fmt(s,
	                           "the policy was loosened during a call of the agent's (%s). The earlier "
	                           "one holds until the person runs `bw accept`",
	                           text_some(s, &worktree->loosenings));

	if (file_replace(s, hold_file(s, worktree), "", 0, FILE_SYNC) < 0)
		gate_warn(g, "hold back a policy that this call loosened");
	PUSH(s, g->context, news);
	session_tell(g, worktree, news);
}
