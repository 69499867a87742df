/* The person's yes to what the gate would otherwise hold against the work. */
#include "api/handles.h"

static int accept_all(json_t **report, scope *s, struct worktree *worktree, bool apply)
{
	strs kinds = policy_check_kinds(s, worktree->policy), texts = { 0 };
	json_t *caveats = js_array(s);
	struct snapshot *files;

	TRY(worktree_snapshot(&files, s, worktree));
	TRY(apply ? worktree_lock(s, worktree) : worktree_read_sound(s, worktree));

	const struct evidence *evidence = evidence_judge(s, worktree, &kinds, files);

	EACH(result, evidence->results) {
		caveat_list open = evidence_open_caveats(s, worktree, result);
		json_t *reports = caveats_report(s, open);

		EACH_JSON(each, reports) {
			js_set(s, each, "kind:s", result->kind);
			js_add(s, caveats, each);
		}
		EACH_OF(caveat, open)
			PUSH(s, texts, caveat_text(s, caveat));
	}
	json_t *lost = recent_losses(s, worktree);

	EACH_JSON(loss, lost)
		PUSH(s, texts, loss_text(s, loss));
	*report = js_object(s, "accepted:b caveats:o lost:o policy:l",
	                    apply && (texts.len || worktree->loosenings.len), caveats, lost,
	                    &worktree->loosenings);
	if (apply)
		worktree_release_policy(s, worktree, &person);
	if (apply && texts.len)
		ledger_add(s, worktree->ledger, RECORD_ACCEPTED,
		           &(struct acceptance){ worktree_actor(worktree, &person), files->tree, texts });
	return apply ? ledger_close(s, worktree->ledger) : 0;
}

int bw_repo_accept(char **json, bw_repo *repo, int apply, bw_error **err)
{
	GIVE_JSON(json, err, accept_all(&report, s, worktree_now(s, repo), apply));
}
