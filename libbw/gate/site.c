#include "gate/site.h"

#include "base/path.h"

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

const char *site_marker(scope *s, const struct repo *repo, const struct actor *who)
{
	return str_fmt(s, "%s/sessions/%s", repo->state_dir,
	               hash_name(s, LIST(who->host, who->session, repo->worktree)));
}

const char *site_marker_text(scope *s, const struct site *site, bool wrote)
{
	const char *policy = site->policy->vanished ? "gone" : str_or(site->stamp, NO_POLICY);

	return str_fmt(s, "%s %s", policy, wrote ? "wrote" : "read");
}

static struct policy *last_valid(scope *s, struct site *site)
{
	const json_t *seen = site_read(s, site) < 0 ? NULL
	                                            : state_find(site->ledger->state, "policies", "worktree",
	                                                         site->repo->worktree);
	const json_t *kept =
	        seen ? js_get(ledger_data_at(s, site->ledger, js_int(seen, "where")), "policy") : NULL;
	const char *text = kept ? js_dump(s, kept) : git_committed(s, site->repo, BW_POLICY_PATH);
	struct policy *policy;

	return text && policy_parse(&policy, s, text, strlen(text)) == 0 ? policy : NULL;
}

/* Whether this session, or for a person the newest live one, began under a policy. */
static bool had_policy(scope *s, struct site *site, const struct actor *who)
{
	const json_t *session = NULL;

	if (!path_exists(site->repo->state_dir) ||
	    (who->session && str_starts(file_read_line(s, site_marker(s, site->repo, who)), NO_POLICY)) ||
	    site_read(s, site) < 0)
		return false;
	if (who->session)
		session = state_session(site->ledger->state, who->host, who->session, site->repo->worktree);
	else
		EACH_JSON(each, js_get(site->ledger->state, "sessions"))
			if (str_eq(worktree_of(each), site->repo->worktree))
				session = js_get(each, "ended") ? NULL : each;
	return js_is(session, "sawPolicy");
}

const struct repo *site_repo(scope *s, const char *dir, const struct actor *who)
{
	const struct repo *own = repo_find(s, dir);

	for (const struct repo *repo = own; repo; repo = repo_outer(s, repo))
		if (policy_file(s, repo))
			return repo;
	/* A superproject's policy that vanished still governs its submodules. */
	for (const struct repo *repo = own; repo && (repo = repo_outer(s, repo));)
		if (had_policy(s, &(struct site){ repo, policy_default(s) }, who))
			return repo;
	return own;
}

struct site *site_open(scope *s, const struct repo *repo, const struct actor *who)
{
	struct site *site = NEW(s, struct site);
	const char *path = policy_file(s, repo);
	buf text = { 0 };

	site->repo = repo;
	if (!path) {
		site->policy = had_policy(s, site, who) ? last_valid(s, site) : NULL;
		if (site->policy)
			site->policy->vanished = true;
		else
			site->policy = policy_default(s);
		site->policy->source = "default";
		return site;
	}
	int code = file_read(&text, s, path, POLICY_LARGEST);

	site->stamp = str_fmt(s, "%016" PRIx64, hash_quick(0, buf_text(&text), text.len));
	if (code == BW_ELIMIT)
		scope_note(s, "%s is larger than the limit of 1 MiB", BW_POLICY_PATH);
	if (code == 0 && policy_parse(&site->policy, s, buf_text(&text), text.len) == 0) {
		site->policy->source = path;
		return site;
	}
	const char *error = str_copy(s, s->message);

	site->policy = last_valid(s, site);
	site->forgotten = !site->policy;
	if (site->forgotten)
		site->policy = policy_default(s);
	site->policy->source = "invalid";
	site->policy->error = error;
	return site;
}

static int open_ledger(scope *s, struct site *site, enum ledger_mode mode)
{
	TRY(ledger_open(&site->ledger, s, site->repo->state_dir, mode));

	const char *fault = ledger_fault(s, site->ledger);
	int code = fault ? 0 : site_adopt(s, site);

	if (fault && mode == LEDGER_WRITE)
		code = fail(s, BW_ELEDGER, "%s", fault);
	if (code < 0 || mode == LEDGER_READ)
		ledger_unlock(s, site->ledger);
	return code;
}

int site_read(scope *s, struct site *site)
{
	return open_ledger(s, site, LEDGER_READ);
}

int site_lock(scope *s, struct site *site)
{
	return open_ledger(s, site, LEDGER_WRITE);
}

json_t *site_record(scope *s, const struct site *site, const struct actor *who)
{
	return js_object(s, "host:s session:s agent:S worktree:S", who->host, who->session, who->agent,
	                 *site->repo->worktree ? site->repo->worktree : NULL);
}

void site_note_policy(scope *s, const struct site *site, const struct actor *who)
{
	const json_t *state = site->ledger->state;

	if (!site->stamp || site->policy->error)
		return;
	const char *digest = policy_digest(s, site->policy);
	const json_t *session = state_session(state, who->host, who->session, site->repo->worktree);

	if (js_says(state_find(state, "policies", "worktree", site->repo->worktree), "digest", digest) &&
	    (!session || js_is(session, "sawPolicy")))
		return;
	json_t *data = site_record(s, site, who);

	js_set(s, data, "digest:s policy:o", digest, policy_storable(s, site->policy));
	ledger_add(s, site->ledger, "policy.seen", data);
}
