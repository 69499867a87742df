/*
 * A ledger that is deleted cannot say so. So each session that it has heard of leaves a witness outside the
 * repository, and a session with a witness but no record has lost its state. A witness is empty unless the
 * session is watched. Then it holds the id and the stamp of the host's process.
 */
#include "base/clock.h"
#include "base/path.h"
#include "base/platform.h"
#include "gate/gate.h"
#include "ledger/search.h"

#include <stdlib.h>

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

static const char *process_text(scope *s, long long pid, const char *stamp)
{
	return str_fmt(s, "%lld:%s", pid, str_or(stamp, ""));
}

static strs witnesses_of(scope *s, const struct repo *repo)
{
	const char *dir = path_in_state(s, WITNESSES), *prefix = prefix_of(s, repo);
	strs names = dir ? dir_list(s, dir) : (strs){ 0 }, paths = { 0 };

	EACH_OF(name, names)
		if (str_starts(name, prefix))
			PUSH(s, paths, path_join(s, dir, name));
	return paths;
}

void witness_leave(struct gate *g, const struct worktree *worktree)
{
	const struct session *session = worktree_session(worktree, &g->who);
	const char *witness = witness_of(g, worktree);
	const char *text = session->prelude ? process_text(g->s, session->pid, session->process) : "";

	if (witness && dir_make(g->s, path_parent(g->s, witness), 0700) == 0)
		file_replace(g->s, witness, text, strlen(text), 0);
}

void witnesses_prune(scope *s)
{
	dir_remove_older(s, path_in_state(s, WITNESSES), 14 * (int64_t)DAY);
}

void witnesses_dismiss(scope *s, const struct repo *repo)
{
	const char *markers = path_join(s, repo->state_dir, "sessions");
	strs witnesses = witnesses_of(s, repo), names = dir_list(s, markers);

	EACH_OF(witness, witnesses)
		file_remove(witness);
	/* Without its marker, a session that goes on leaves a new witness. */
	EACH_OF(name, names)
		if (!strchr(name, '.'))
			file_remove(path_join(s, markers, name));
}

bool witnesses_miss_session(scope *s, const struct worktree *worktree)
{
	strs witnesses = witnesses_of(s, worktree->repo);

	EACH_OF(witness, witnesses) {
		const char *text = str_or(file_read_line(s, witness), "");
		long pid = strtol(text, NULL, 10);

		if (pid && str_eq(text, process_text(s, pid, platform_process_stamp(s, pid))) &&
		    !(worktree->ledger &&
		      FIND(session, worktree->ledger->state->sessions, session->pid == pid)))
			return true;
	}
	return false;
}

/* What may have happened is unknown, so it stands in the ledger as just that. */
static void record_loss(struct gate *g, const struct worktree *worktree)
{
	scope *s = g->s;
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

bool witness_check(struct gate *g, const struct worktree *worktree)
{
	const char *witness = witness_of(g, worktree);
	json_t *records;

	if (!witness || !path_exists(witness))
		return false;
	if (search_session(&records, g->s, worktree->ledger, g->who.session) == 0 &&
	    !json_array_size(records) &&
	    !FIND(action, worktree->ledger->state->actions, str_eq(action->kind, LOST_STATE_KIND)))
		record_loss(g, worktree);
	return *str_or(file_read_line(g->s, witness), "");
}
