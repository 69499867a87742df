/* A pass that someone else vouches for. */
#include "api/handles.h"
#include "gate/gate.h"
#include "rules/whole.h"

static int accept_attested(scope *s, struct worktree *worktree, const char *kind, const char *revision,
                           const char *command, const char *signer)
{
	strs trusted = js_strs(s, js_at(worktree->policy->doc, "evidence.trust"));
	struct snapshot *files;

	if (!signer || worktree->policy->error || !strs_has(&trusted, signer))
		return fail(s, BW_EREFUSED, "the policy's evidence.trust does not list this key");
	TRY(known_check(s, worktree, kind));
	TRY(worktree_snapshot_of(&files, s, worktree, str_or(revision, "HEAD")));
	TRY(worktree_lock(s, worktree));

	bw_evidence_status status = evidence_status(
	        s, worktree, kind, content_of(s, files, scoped_paths(s, worktree, kind, files)));
	struct check_run run = { worktree_actor(worktree, &person), kind };

	if (status == BW_EVIDENCE_FAILED)
		return fail(s, BW_EREFUSED, "%s failed here on this content", kind);
	run.rerun = gate_storable(s, str_or(command, kind), 500);
	run.command = str_fmt(s, "%s (attested by %.8s)", run.rerun, signer);
	run.selection.dir = str_or(policy_check(worktree->policy, kind)->cwd, ".");
	run_open(s, &run, worktree, files, NULL, NULL);
	/* It counted under this same policy where it ran. */
	run.coverage = coverage_of_all(s, policy_check(worktree->policy, kind));
	run_close(s, &run, worktree, files, &(struct call_end){ BW_RESULT_EXITED });
	worktree_note_policy(s, worktree, &person);
	if (status != BW_EVIDENCE_FRESH)
		ledger_add(s, worktree->ledger, RECORD_CHECK_RUN, &run);
	return ledger_close(s, worktree->ledger);
}

int bw_evidence_accept_attested(bw_repo *repo, const char *kind, const char *revision, const char *command,
                                const char *signer, bw_error **err)
{
	SCOPE_ENTER(s, err);
	return scope_leave(s, accept_attested(s, worktree_now(s, repo), kind, revision, command, signer),
	                   err);
}
