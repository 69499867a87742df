#include "api/handles.h"
#include "git/points.h"

static int list(json_t **report, scope *s, const struct repo *repo)
{
	point_list points = points_list(s, repo);

	*report = js_object(s, "points:o", js_array(s));
	EACH_OF(point, points) {
		strs all = point_names(s, point, true), lost = point_names(s, point, false);

		js_add(s, js_get(*report, "points"),
		       js_object(s, "id:s at:s host:s session:s root:s command:s ended:b paths:l lost:l",
		                 point->id, point->at, point->who.host, point->who.session, point->root,
		                 point->command, point->ended, &all, &lost));
	}
	return 0;
}

int bw_undo_list(char **json, bw_repo *repo, bw_error **err)
{
	GIVE_JSON(json, err, list(&report, s, repo->repo));
}

static int restore(json_t **report, scope *s, struct worktree *worktree, struct undo undo,
                   const char *const *paths)
{
	undo.who = worktree_actor(worktree, &person);
	strs_add_all(s, &undo.paths, paths);
	TRY(point_restore(s, worktree->repo, &undo));

	struct loss record = point_record(undo.point, undo.who, undo.restored);

	/* The files are back, whatever is wrong with the ledger. `bw status` reports that. */
	if (worktree_lock(s, worktree) == 0) {
		ledger_add(s, worktree->ledger, RECORD_WORK_RESTORED, &record);
		ledger_close(s, worktree->ledger);
	}
	*report = js_object(s, "point:s command:s restored:l savedAs:s", undo.point->id, undo.point->command,
	                    &undo.restored, undo.before ? undo.before->id : NULL);
	return 0;
}

int bw_undo(char **json, bw_repo *repo, const char *id, const char *const *paths, int force, bw_error **err)
{
	GIVE_JSON(
	        json, err,
	        restore(&report, s, worktree_now(s, repo), (struct undo){ .id = id, .force = force }, paths));
}
