/*
 * A ledger that is deleted cannot say so. So each session that it has heard of leaves a witness outside the
 * repository, and a session with a witness but no record has lost its state.
 */
#include "base/clock.h"
#include "base/path.h"
#include "gate/gate.h"
#include "ledger/search.h"

#define WITNESSES "bw/sessions"
#define LOST_STATE_KIND "lost-state"

static const char *prefix_of(scope *s, const struct repo *repo)
{
	return str_fmt(s, "%.16s-", hash_name(s, LIST(repo->state_dir)));
}

static const char *witness_of(const struct gate *g, const struct worktree *worktree)
{
	return path_in_state(g->s, str_fmt(g->s, WITNESSES "/%s%s", prefix_of(g->s, worktree->repo),
	                                   hash_name(g->s, LIST(g->who.host, g->who.session))));
}

void witness_leave(struct gate *g, const struct worktree *worktree)
{
	const char *witness = witness_of(g, worktree);

	if (witness && dir_make(g->s, path_parent(g->s, witness), 0700) == 0)
		file_replace(g->s, witness, "", 0, 0);
}

void witnesses_prune(scope *s)
{
	dir_remove_older(s, path_in_state(s, WITNESSES), 14 * (int64_t)DAY);
}

void witnesses_dismiss(scope *s, const struct repo *repo)
{
	const char *dir = path_in_state(s, WITNESSES), *markers = path_join(s, repo->state_dir, "sessions");
	strs names = dir ? dir_list(s, dir) : (strs){ 0 };

	EACH_OF(name, names)
		if (str_starts(name, prefix_of(s, repo)))
			file_remove(path_join(s, dir, name));
	/* Without its marker, a session that goes on leaves a new witness. */
	names = dir_list(s, markers);
	EACH_OF(name, names)
		if (!strchr(name, '.'))
			file_remove(path_join(s, markers, name));
}

/* What may have happened is unknown, so it stands in the ledger as just that. */
void witness_check(struct gate *g, const struct worktree *worktree)
{
	scope *s = g->s;
	const char *witness = witness_of(g, worktree);
	json_t *records;

	if (!witness || !path_exists(witness) ||
	    search_session(&records, s, worktree->ledger, g->who.session) < 0 || json_array_size(records) ||
	    FIND(action, worktree->ledger->state->actions, str_eq(action->kind, LOST_STATE_KIND)))
		return;
	struct action action = { worktree_actor(worktree, &g->who), str_fmt(s, "act_%s", hash_uuid(s)),
		                 LOST_STATE_KIND, .command = "whatever this session did earlier" };
	struct action_update end = action_update_of(&action, BW_OUTCOME_UNKNOWN,
	                                            "bw's record vanished during the session, so it no "
	                                            "longer knows which side effects have happened");

	ledger_add(s, worktree->ledger, RECORD_ACTION_BEGUN, &action);
	ledger_add(s, worktree->ledger, RECORD_ACTION_ENDED, &end);
	PUSH(s, g->notices,
	     str_fmt(s, "%s. None may start until you run `bw reconcile %.12s --outcome success --note TEXT`",
	             end.detail, action.id));
}
