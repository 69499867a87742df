/* Keeping the ledger's picture of a session up to date. */
#include "base/path.h"
#include "base/platform.h"
#include "gate/prelude.h"

/* A worktree that the call has just made may have commits already. Its reflog knows where it began. */
static const char *head_as_found(const struct gate *g, const struct worktree *worktree)
{
	if (!g->made_worktree || !*worktree->repo->worktree_name)
		return repo_head(g->s, worktree->repo).commit;
	strs heads =
	        strs_split(g->s, git_ask(g->s, worktree->repo->root, LIST("rev-list", "-g", "HEAD")), "\n");

	return heads.len ? LAST(heads) : NULL;
}

void session_start(struct gate *g, const struct worktree *worktree, const struct snapshot *files)
{
	scope *s = g->s;
	const char *process = platform_process_stamp(s, g->event.pid);
	struct session session = { { g->who.host, g->who.session, .worktree = worktree->repo->worktree_name },
		                   g->event.source,
		                   g->who.agent ? NULL : g->event.model,
		                   g->event.transcript,
		                   worktree->stamp && !worktree->policy->error
		                           ? policy_digest(s, worktree->policy)
		                           : NULL,
		                   files ? files->tree : NULL,
		                   files ? snapshot_hidden_digest(s, files, &(strs){ 0 }) : NULL,
		                   head_as_found(g, worktree),
		                   process ? g->event.pid : 0,
		                   process };

	bool was_watched =
	        g->who.session && !worktree_session(worktree, &g->who) && witness_check(g, worktree);

	if (files)
		snapshot_complete(&session.complete_tree, s, worktree->repo, files);
	session.prelude = g->event.type == BW_EVENT_SESSION_START ? g->event.prelude
	                                                          : was_watched || prelude_in_force(g);
	ledger_add(s, worktree->ledger, RECORD_SESSION_STARTED, &session);
}

static enum writer writer_of(const struct gate *g, bool writes)
{
	return !writes ? WROTE_NOTHING : g->who.agent ? WROTE_BY_SUBAGENT : WROTE_ITSELF;
}

void session_note(struct gate *g, const struct worktree *worktree, bool writes)
{
	const struct session *session = worktree_session(worktree, &g->who);

	/* A resumed session is announced only where it starts. Elsewhere its old process would pass for dead.
	 */
	if (g->who.session &&
	    (!session || session->ended || (g->event.pid && session->pid && session->pid != g->event.pid)))
		session_start(g, worktree, NULL);
	worktree_note_policy(g->s, worktree, &g->who);
	if (g->who.session && worktree_session(worktree, &g->who)->writer < writer_of(g, writes))
		ledger_add(g->s, worktree->ledger, RECORD_SESSION_WROTE,
		           &(struct turn){ worktree_actor(worktree, &g->who) });
}

void session_touch(struct gate *g, struct worktree *worktree, bool writes)
{
	scope *s = g->s;

	if (!g->who.session || (!worktree->stamp && !path_exists(worktree->repo->state_dir)))
		return;
	const char *marker = worktree_marker(s, worktree->repo, &g->who), *noted = file_read_line(s, marker);

	for (int writer = WROTE_ITSELF; writer >= (int)writer_of(g, writes); writer--)
		if (str_eq(noted, worktree_marker_text(s, worktree, writer)))
			return;
	/* Harmless work goes on without a ledger. Stop reports what is wrong with it. */
	if (worktree_lock(s, worktree) < 0)
		return;
	session_note(g, worktree, writes);
	witness_tell(g, worktree);
	noted = worktree_marker_text(s, worktree, worktree_session(worktree, &g->who)->writer);
	if (ledger_close(s, worktree->ledger) == 0 && dir_make(s, path_parent(s, marker), 0700) == 0) {
		witness_leave(g, worktree);
		/* A disk that is full has no room for a folder, but still for an empty file in one. */
		spool_dir(s, worktree->repo);
		file_replace(s, marker, noted, strlen(noted), 0);
	}
}

const struct session *session_of_process(scope *s, const struct ledger_state *state, long pid)
{
	strs ancestors = FIND(session, state->sessions, session->pid && !session->ended)
	                         ? platform_ancestors(s, pid)
	                         : (strs){ 0 };

	EACH_OF(ancestor, ancestors) {
		const struct session *found = FIND(
		        session, state->sessions,
		        !session->ended && str_eq(str_fmt(s, "%lld", (long long)session->pid), ancestor) &&
		                str_eq(session->process, platform_process_stamp(s, (long)session->pid)));

		if (found)
			return found;
	}
	return NULL;
}

void session_tell(struct gate *g, struct worktree *worktree, const char *note)
{
	if (!g->who.session || !path_exists(worktree->repo->state_dir) || worktree_lock(g->s, worktree) < 0)
		return;
	ledger_add(g->s, worktree->ledger, RECORD_SESSION_NOTED,
	           &(struct turn){ worktree_actor(worktree, &g->who), .reason = note });
	ledger_close(g->s, worktree->ledger);
}
