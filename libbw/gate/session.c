/* Keeping the ledger's picture of a session up to date. */
#include "base/path.h"
#include "base/platform.h"
#include "gate/gate.h"

json_t *session_of(const struct gate *g, const struct site *site)
{
	return state_session(site->ledger->state, g->who.host, g->who.session, site->repo->worktree);
}

/* A worktree that the call has just made may have commits already. Its reflog knows where it began. */
static const char *head_as_found(const struct gate *g, const struct site *site)
{
	if (!g->made_worktree || !*site->repo->worktree)
		return repo_head(g->s, site->repo).commit;
	strs heads = strs_split(g->s, git_ask(g->s, site->repo->root, LIST("rev-list", "-g", "HEAD")), "\n");

	return heads.len ? LAST(heads) : NULL;
}

void session_start(struct gate *g, const struct site *site, const struct snapshot *files)
{
	scope *s = g->s;
	json_t *data = site_record(s, site, &(struct actor){ g->who.host, g->who.session });
	const char *process = platform_process_stamp(s, g->event.pid);

	js_set(s, data, "source:s tree:s hidden:S head:s model:S transcriptPath:S policyDigest:s",
	       g->event.source, files ? files->tree : NULL,
	       files ? snapshot_hidden_digest(s, files, &(strs){ 0 }) : NULL, head_as_found(g, site),
	       g->who.agent ? NULL : g->event.model, g->event.transcript,
	       site->stamp && !site->policy->error ? policy_digest(s, site->policy) : NULL);
	js_set(s, data, "pid:I process:s", (int64_t)(process ? g->event.pid : 0), process);
	ledger_add(s, site->ledger, "session.started", data);
}

void session_note(struct gate *g, const struct site *site, bool writes)
{
	const json_t *session = session_of(g, site);
	/*
	 * A resumed session is announced only where it starts.
	 * Elsewhere its old process would pass for dead.
	 */
	bool resumed = g->event.pid && js_int(session, "pid") && js_int(session, "pid") != g->event.pid;

	if (g->who.session && (!session || js_get(session, "ended") || resumed))
		session_start(g, site, NULL);
	site_note_policy(g->s, site, &g->who);
	if (g->who.session && writes && !js_is(session_of(g, site), "wrote"))
		ledger_add(g->s, site->ledger, "session.wrote", site_record(g->s, site, &g->who));
}

void session_touch(struct gate *g, struct site *site, bool writes)
{
	scope *s = g->s;

	if (!g->who.session || (!site->stamp && !path_exists(site->repo->state_dir)))
		return;
	const char *marker = site_marker(s, site->repo, &g->who), *noted = file_read_line(s, marker);

	if (str_eq(noted, site_marker_text(s, site, true)) ||
	    str_eq(noted, site_marker_text(s, site, writes)))
		return;
	/* Harmless work goes on without a ledger. Stop reports what is wrong with it. */
	if (site_lock(s, site) < 0)
		return;
	session_note(g, site, writes);
	noted = site_marker_text(s, site, js_is(session_of(g, site), "wrote"));
	if (ledger_close(s, site->ledger) == 0 && dir_make(s, path_parent(s, marker), 0700) == 0)
		file_replace(s, marker, noted, strlen(noted), 0);
}
