/*
 * A ledger that is deleted cannot say so. So each session that it has heard of leaves a witness outside the
 * repository: a short copy of the record of its start. A witness with no record means that the state was
 * lost.
 */
#include "base/clock.h"
#include "base/path.h"
#include "base/platform.h"
#include "gate/gate.h"
#include "ledger/search.h"

#define WITNESSES "bw/sessions"
#define LOST_STATE_KIND "lost-state"
#define VANISHED                                                                                             \
	"bw's record vanished during the session, so it no longer knows which side effects have happened"

typedef VEC(struct session *) session_list;

static const char *prefix_of(scope *s, const struct repo *repo)
{
	return str_fmt(s, "%.16s-", hash_name(s, LIST(repo->state_dir)));
}

static const char *witness_of(const struct gate *g, const struct worktree *worktree)
{
	return path_in_state(g->s, str_fmt(g->s, WITNESSES "/%s%s", prefix_of(g->s, worktree->repo),
	                                   hash_name(g->s, LIST(g->who.host, g->who.session))));
}

static strs witnesses_of(scope *s, const struct repo *repo)
{
	const char *dir = path_in_state(s, WITNESSES), *prefix = prefix_of(s, repo);
	strs names = dir ? dir_list(s, dir) : (strs){ 0 }, paths = { 0 };

	EACH_OF(name, names)
		if (str_starts(name, prefix) && !strchr(name, '.'))
			PUSH(s, paths, path_join(s, dir, name));
	return paths;
}

static struct session *witness_read(scope *s, const char *witness)
{
	const char *text = str_or(file_read_line(s, witness), "");
	const json_t *data = js_parse(s, text, strlen(text), 0, NULL);

	return data ? record_read(s, RECORD_SESSION_STARTED, data) : NEW(s, struct session);
}

void witness_leave(struct gate *g, const struct worktree *worktree)
{
	const struct session *session = worktree_session(worktree, &g->who);
	struct session copy = { session->who, .transcript = session->transcript, .pid = session->pid,
		                session->process, .prelude = session->prelude };
	const char *witness = witness_of(g, worktree);
	const char *text = js_dump(g->s, record_write(g->s, RECORD_SESSION_STARTED, &copy));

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

static session_list live_witnesses(scope *s, const struct repo *repo)
{
	strs witnesses = witnesses_of(s, repo);
	session_list live = { 0 };

	EACH_OF(witness, witnesses) {
		struct session *session = witness_read(s, witness);

		if (session->process &&
		    str_eq(session->process, platform_process_stamp(s, (long)session->pid)))
			PUSH(s, live, session);
	}
	return live;
}

bool witnesses_are_live(scope *s, const struct repo *repo)
{
	return live_witnesses(s, repo).len;
}

/* What may have happened is unknown, so it stands in the ledger as just that. */
static void record_loss(scope *s, const struct worktree *worktree, struct actor who, const char *id)
{
	struct action action = { who, str_fmt(s, "act_%s", id), LOST_STATE_KIND,
		                 .command = "whatever this session did earlier" };
	struct action_update end = action_update_of(&action, BW_OUTCOME_UNKNOWN, VANISHED);

	ledger_add(s, worktree->ledger, RECORD_ACTION_BEGUN, &action);
	ledger_add(s, worktree->ledger, RECORD_ACTION_ENDED, &end);
}

static const struct action *open_loss(const struct worktree *worktree)
{
	return FIND(action, worktree->ledger->state->actions, str_eq(action->kind, LOST_STATE_KIND));
}

void witness_tell(struct gate *g, const struct worktree *worktree)
{
	const struct action *loss = open_loss(worktree);

	if (loss)
		PUSH(g->s, g->notices,
		     str_fmt(g->s,
		             VANISHED ". None may start until you run `bw reconcile %.12s --outcome success "
		                      "--note TEXT`",
		             loss->id));
}

void witnesses_collect(scope *s, const struct worktree *worktree)
{
	session_list live =
	        worktree->ledger->tip.seq ? (session_list){ 0 } : live_witnesses(s, worktree->repo);

	EACH_OF(session, live)
		ledger_add(s, worktree->ledger, RECORD_SESSION_STARTED, session);
	/* Every reader must arrive at the id that the first writer will record. */
	if (live.len)
		record_loss(s, worktree, LAST(live)->who, hash_name(s, LIST(worktree->repo->state_dir)));
}

bool witness_check(struct gate *g, const struct worktree *worktree)
{
	const char *witness = witness_of(g, worktree);
	json_t *records;

	if (!witness || !path_exists(witness))
		return false;
	if (search_session(&records, g->s, worktree->ledger, g->who.session) == 0 &&
	    !json_array_size(records) && !open_loss(worktree))
		record_loss(g->s, worktree, worktree_actor(worktree, &g->who), hash_uuid(g->s));
	return witness_read(g->s, witness)->prelude;
}
