#include "gate/worktree.h"

#include "base/path.h"
#include "gate/gate.h"

#include <inttypes.h>

#define NO_POLICY "none"

/* Its own policy file, or its main worktree's. */
static const char *policy_file(scope *s, const struct repo *repo)
{
	const char *path = path_join(s, repo->root, BW_POLICY_PATH);

	if (path_exists(path))
		return path;
	repo = repo_main(s, repo);
	return repo ? policy_file(s, repo) : NULL;
}

const char *worktree_marker(scope *s, const struct repo *repo, const struct actor *who)
{
	return str_fmt(s, "%s/sessions/%s", repo->state_dir,
	               hash_name(s, LIST(who->host, who->session, repo->worktree_name)));
}

const char *worktree_marker_text(scope *s, const struct worktree *worktree, enum writer writer)
{
	const char *policy = worktree->policy->vanished ? "gone" : str_or(worktree->stamp, NO_POLICY);

	return str_fmt(s, "%s %s", policy, writer_names[writer]);
}

static struct policy *parsed(scope *s, const char *text)
{
	struct policy *policy;

	return text && policy_parse(&policy, s, text, strlen(text)) == 0 ? policy : NULL;
}

static struct policy *seen_in(scope *s, const struct worktree *worktree, const char *name)
{
	const struct seen_policy *seen = state_policy(worktree->ledger->state, name);

	if (seen)
		seen = record_read(s, RECORD_POLICY_SEEN, ledger_data_at(s, worktree->ledger, seen->where));
	return seen && seen->document ? parsed(s, js_dump(s, seen->document)) : NULL;
}

struct policy *worktree_seen_policy(scope *s, struct worktree *worktree)
{
	if (worktree_read(s, worktree) < 0)
		return NULL;
	struct policy *own = seen_in(s, worktree, worktree->repo->worktree_name);

	return own ? own : seen_in(s, worktree, "");
}

static struct policy *last_valid(scope *s, struct worktree *worktree)
{
	struct policy *seen =
	        worktree_read(s, worktree) < 0 ? NULL : seen_in(s, worktree, worktree->repo->worktree_name);

	return seen ? seen : parsed(s, git_committed(s, worktree->repo, BW_POLICY_PATH));
}

/* Whether this session, or for a person the newest live one, began under a policy. */
static bool had_policy(scope *s, struct worktree *worktree, const struct actor *who)
{
	if (!path_exists(worktree->repo->state_dir) ||
	    (who->session &&
	     str_starts(file_read_line(s, worktree_marker(s, worktree->repo, who)), NO_POLICY)) ||
	    worktree_read(s, worktree) < 0)
		return false;
	const struct session *session =
	        who->session ? worktree_session(worktree, who)
	                     : FIND(each, worktree->ledger->state->sessions,
	                            str_eq(each->who.worktree, worktree->repo->worktree_name));

	return session && session->saw_policy && (who->session || !session->ended);
}

const struct repo *worktree_repo(scope *s, const char *dir, const struct actor *who)
{
	const struct repo *own = repo_find(s, dir);

	for (const struct repo *repo = own; repo; repo = repo_outer(s, repo))
		if (policy_file(s, repo))
			return repo;
	/* A superproject's policy that vanished still governs its submodules. */
	for (const struct repo *repo = own; repo && (repo = repo_outer(s, repo));)
		if (had_policy(s, &(struct worktree){ repo, policy_default(s) }, who))
			return repo;
	return own;
}

struct worktree *worktree_open(scope *s, const struct repo *repo, const struct actor *who)
{
	struct worktree *worktree = NEW(s, struct worktree);
	const char *path = policy_file(s, repo);
	buf text = { 0 };

	worktree->repo = repo;
	if (!path) {
		worktree->policy = had_policy(s, worktree, who) ? last_valid(s, worktree) : NULL;
		if (worktree->policy)
			worktree->policy->vanished = true;
		else
			worktree->policy = policy_default(s);
		worktree->policy->source = "default";
		return worktree;
	}
	int code = file_read(&text, s, path, POLICY_LARGEST);

	worktree->stamp = str_fmt(s, "%016" PRIx64, hash_quick(0, buf_text(&text), text.len));
	if (code == BW_ELIMIT)
		scope_note(s, "%s is larger than the limit of 1 MiB", BW_POLICY_PATH);
	if (code == 0 && policy_parse(&worktree->policy, s, buf_text(&text), text.len) == 0) {
		worktree->policy->source = path;
		worktree_apply_hold(s, worktree);
		return worktree;
	}
	const char *error = str_copy(s, s->message);

	worktree->policy = last_valid(s, worktree);
	worktree->forgotten = !worktree->policy;
	if (worktree->forgotten)
		worktree->policy = policy_default(s);
	worktree->policy->source = "invalid";
	worktree->policy->error = error;
	return worktree;
}

static int open_ledger(scope *s, struct worktree *worktree, enum ledger_mode mode)
{
	TRY(ledger_open(&worktree->ledger, s, worktree->repo->state_dir, mode));

	const char *fault = ledger_fault(s, worktree->ledger);
	int code = fault ? 0 : worktree_adopt(s, worktree);

	if (!fault && !code) {
		witnesses_collect(s, worktree);
		spool_collect(s, worktree);
	}
	if (fault && mode == LEDGER_WRITE)
		code = fail(s, BW_ELEDGER, "%s", fault);
	if (code < 0 || mode == LEDGER_READ)
		ledger_unlock(s, worktree->ledger);
	return code;
}

int worktree_read(scope *s, struct worktree *worktree)
{
	return open_ledger(s, worktree, LEDGER_READ);
}

int worktree_lock(scope *s, struct worktree *worktree)
{
	return open_ledger(s, worktree, LEDGER_WRITE);
}

int worktree_read_sound(scope *s, struct worktree *worktree)
{
	TRY(worktree_read(s, worktree));

	const char *fault = ledger_fault(s, worktree->ledger);

	return fault ? fail(s, BW_ELEDGER, "%s", fault) : 0;
}

struct actor worktree_actor(const struct worktree *worktree, const struct actor *who)
{
	return (struct actor){ who->host, who->session, who->agent, worktree->repo->worktree_name };
}

struct session *worktree_session(const struct worktree *worktree, const struct actor *who)
{
	struct actor here = worktree_actor(worktree, who);

	return state_session(worktree->ledger->state, &here);
}

void worktree_note_policy(scope *s, const struct worktree *worktree, const struct actor *who)
{
	if (!worktree->stamp || worktree->policy->error || worktree->policy->held)
		return;
	const char *digest = policy_digest(s, worktree->policy);
	const struct session *session = worktree_session(worktree, who);
	const struct seen_policy *seen = state_policy(worktree->ledger->state, worktree->repo->worktree_name);

	if (!seen || !str_eq(seen->digest, digest) || (session && !session->saw_policy))
		ledger_add(s, worktree->ledger, RECORD_POLICY_SEEN,
		           &(struct seen_policy){ worktree_actor(worktree, who), digest,
		                                  policy_storable(s, worktree->policy) });
}
