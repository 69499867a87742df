/*
 * A claim's ref names a commit that holds nothing but a digest and an outcome. That of success is the same on
 * every machine, so its id alone tells it from an open claim, and nothing is ever fetched. A failure removes
 * the ref.
 */
#include "gate/claims.h"

#include "base/clock.h"
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/actions.h"
#include "gate/patience.h"
#include "git/scan.h"

#define CLAIMS "refs/bw/claims/"
#define OPEN "refs/bw/open"

enum { REMOTE_TIMEOUT = 8 * SECOND };

static strs claim_environment(scope *s, const struct repo *repo)
{
	strs env = store_environment(s, repo, repo->state_dir);

	dir_make(s, path_join(s, repo->state_dir, "objects"), 0700);
	for (const char *const *role = LIST("AUTHOR", "COMMITTER"); *role; role++)
		strs_add_all(s, &env,
		             LIST(str_fmt(s, "GIT_%s_NAME=bw", *role),
		                  str_fmt(s, "GIT_%s_EMAIL=bw@invalid", *role),
		                  str_fmt(s, "GIT_%s_DATE=1000000000 +0000", *role)));
	return env;
}

static const char *git_in_store(scope *s, const struct repo *repo, const char *const *args)
{
	struct child git = { args, repo->root, claim_environment(s, repo).at, &(buf){ 0 }, REMOTE_TIMEOUT };

	return git_must(s, &git) < 0 ? NULL : str_trim(s, buf_text(&git.out));
}

/* No hook waits twice for a remote that hangs. */
static const char *git_with_remote(scope *s, const struct repo *repo, const char *remote,
                                   const char *const *args)
{
	struct child git = { args,        repo->root,     claim_environment(s, repo).at,
		             &(buf){ 0 }, REMOTE_TIMEOUT, .asks_remote = true };

	if (was_silent_lately(s, repo, remote)) {
		scope_note(s, "it hung a short while ago, and `bw reconcile` tries it again");
		return NULL;
	}
	int code = git_must(s, &git);

	note_silence(s, repo, remote);
	return code < 0 ? NULL : str_trim(s, buf_text(&git.out));
}

static const char *commit_saying(scope *s, const struct repo *repo, const char *outcome, const char *digest)
{
	const char *tree = git_in_store(s, repo, LIST("mktree"));

	return tree ? git_in_store(s, repo,
	                           LIST("-c", "i18n.commitEncoding=UTF-8", "commit-tree", "--no-gpg-sign",
	                                "-m", str_fmt(s, "bw: %s %s", outcome, digest), tree))
	            : NULL;
}

struct ref_change {
	const char *ref, *from, *to; /* "" where the ref is absent. */
};
typedef VEC(struct ref_change) ref_changes;

/* All or none, and only if each ref is still as we expect it. */
static bool change_refs(scope *s, const struct repo *repo, const char *remote, ref_changes changes)
{
	strs args = strs_split(
	        s, "push --quiet --atomic --no-verify --no-follow-tags --no-signed --recurse-submodules=no",
	        " ");

	EACH(change, changes)
		PUSH(s, args, str_fmt(s, "--force-with-lease=%s:%s", change->ref, change->from));
	strs_add_all(s, &args, LIST("--", remote));
	EACH(change, changes)
		PUSH(s, args, str_fmt(s, "%s:%s", change->to, change->ref));
	return git_with_remote(s, repo, remote, args.at);
}

/* Gives "ID REF" as two fields each. */
static int list_claims(strs *out, scope *s, const struct repo *repo, const char *remote)
{
	const char *url = git_ask(s, repo->root, LIST("remote", "get-url", "--push", "--", remote));
	const char *answer =
	        git_with_remote(s, repo, remote, LIST("ls-remote", "--", str_or(url, remote), "refs/bw/*"));

	*out = strs_split(s, answer, "\t\n");
	return answer ? 0
	              : fail(s, BW_EPROGRAM, "the remote %s, which holds the claims, gave no answer: %s",
	                     remote, mask_text(s, s->message));
}

static const char *id_of(const strs *listed, const char *ref)
{
	for (size_t i = 0; i + 1 < listed->len; i += 2)
		if (str_eq(listed->at[i + 1], ref))
			return listed->at[i];
	return "";
}

static const char *ref_of(scope *s, const struct claim *claim)
{
	return str_fmt(s, CLAIMS "%s", claim->key);
}

void gather_claims(struct gate *g, struct tool_call *c)
{
	scope *s = g->s;
	const char *open = NULL;

	EACH(proposed, c->actions) {
		const char *remote = policy_shared_through(proposed->worktree->policy, proposed->action.kind);

		if (!remote || g->dry || proposed->unrecorded || !proposed->action.key ||
		    facts_deny(proposed->known))
			continue;
		open = open ? open : commit_saying(s, proposed->worktree->repo, "open", hash_uuid(s));
		if (proposed->action.binding >= BIND_LATE || proposed->action.unresolved)
			add_action_fact(s, proposed, (struct fact){ FACT_NOT_CLAIMABLE, remote });
		else if (!open)
			add_action_fact(
			        s, proposed,
			        (struct fact){ FACT_RESOLVE_FAILED, .cause = str_copy(s, s->message) });
		else
			proposed->action.claim =
			        COPY(s, (struct claim){ remote, proposed->action.key, open });
	}
}

/* Under the lock. It has no command here: a claim holds none. */
static const struct action *import_claim(scope *s, struct worktree *worktree, struct claim claim,
                                         const struct action *same, bw_outcome outcome)
{
	struct action action = { { "remote", .worktree = worktree->repo->worktree_name },
		                 str_fmt(s, "act_%s", hash_uuid(s)),
		                 same ? same->kind : "claim",
		                 claim.key,
		                 .command = same ? same->command : "a side effect of another machine",
		                 .effects = same ? same->effects : (effect_list){ 0 },
		                 .claim = &claim };
	const struct action *known = FIND(each, worktree->ledger->state->actions,
	                                  each->claim && str_eq(each->claim->commit, claim.commit) &&
	                                          str_eq(each->claim->key, claim.key));
	struct action_update end =
	        action_update_of(&action, outcome,
	                         str_fmt(s, "another machine has claimed it on %s, and %s", claim.remote,
	                                 outcome ? "says that it happened" : "has not said how it ended"));

	if (known)
		return known;
	claim.foreign = true;
	ledger_add(s, worktree->ledger, RECORD_ACTION_BEGUN, &action);
	ledger_add(s, worktree->ledger, RECORD_ACTION_ENDED, &end);
	action.claim = NULL;
	action.detail = end.detail;
	action.at = clock_format(s, clock_now());
	return COPY(s, action);
}

/* Under the lock. Gives an action that holds the remote, or NULL. */
static const struct action *import_open(scope *s, struct worktree *worktree, const char *remote,
                                        const strs *listed)
{
	const char *open = id_of(listed, OPEN);
	const struct ledger_state *state = worktree->ledger->state;
	const struct action *found = NULL;

	if (FIND(claim, state->claims, str_eq(claim->commit, open) && !claim->foreign))
		return FIND(own, state->actions, own->claim && str_eq(own->claim->commit, open));
	for (size_t i = 0; i + 1 < listed->len; i += 2)
		if (str_eq(listed->at[i], open) && str_starts(listed->at[i + 1], CLAIMS))
			found = import_claim(
			        s, worktree,
			        (struct claim){ remote, listed->at[i + 1] + strlen(CLAIMS), open }, NULL,
			        BW_OUTCOME_UNKNOWN);
	return found;
}

/* Why the claim of @p proposed was not granted. */
static int explain_refusal(scope *s, struct proposed_action *proposed)
{
	struct worktree *worktree = proposed->worktree;
	const struct claim *claim = proposed->action.claim;
	const char *cause = str_fmt(s, "it could not be claimed on the remote %s: %s. Try again",
	                            claim->remote, mask_text(s, s->message));
	const char *done = commit_saying(s, worktree->repo, "success", claim->key);
	const struct action *other;
	strs listed;

	if (list_claims(&listed, s, worktree->repo, claim->remote) < 0)
		cause = str_fmt(s, "%s. Other work can go on", s->message);
	TRY(worktree_lock(s, worktree));
	if (str_eq(id_of(&listed, ref_of(s, claim)), done)) {
		other = import_claim(s, worktree, (struct claim){ claim->remote, claim->key, done },
		                     &proposed->action, BW_OUTCOME_SUCCESS);
		proposed->earlier = (struct precedent){ other->id, "on another machine", true };
		add_action_fact(s, proposed, (struct fact){ FACT_DONE });
	} else if ((other = import_open(s, worktree, claim->remote, &listed))) {
		add_action_fact(s, proposed, (struct fact){ FACT_BLOCKED, .blocker = other });
	} else {
		add_action_fact(s, proposed, (struct fact){ FACT_CLAIM_FAILED, .cause = cause });
	}
	return ledger_close(s, worktree->ledger);
}

static bool shares_remote(const struct proposed_action *a, const struct proposed_action *b)
{
	return a->action.claim && b->action.claim && !b->admitted && a->worktree == b->worktree &&
	       str_eq(a->action.claim->remote, b->action.claim->remote);
}

static bool claim_with_siblings(scope *s, const struct tool_call *c, const struct proposed_action *first)
{
	ref_changes changes = { 0 };

	PUSH(s, changes, (struct ref_change){ OPEN, "", first->action.claim->commit });
	EACH(proposed, c->actions) {
		if (shares_remote(first, proposed) && proposed < first)
			return true;
		if (shares_remote(first, proposed))
			PUSH(s, changes,
			     (struct ref_change){ ref_of(s, proposed->action.claim), "",
			                          first->action.claim->commit });
	}
	return change_refs(s, first->worktree->repo, first->action.claim->remote, changes);
}

/* Take back all that was reserved for the call. */
static int withdraw(struct gate *g, const struct tool_call *c)
{
	EACH(proposed, c->actions) {
		struct action_update end =
		        action_update_of(proposed->admitted ? proposed->admitted : &proposed->action,
		                         BW_OUTCOME_FAILED, "its claim was not granted, so it never started");

		if (proposed->unrecorded)
			continue;
		TRY(worktree_lock(g->s, proposed->worktree));
		ledger_add(g->s, proposed->worktree->ledger, RECORD_ACTION_ENDED, &end);
		TRY(ledger_close(g->s, proposed->worktree->ledger));
	}
	return 0;
}

bool is_claim_push(strs words)
{
	size_t first = words.len;

	while (first && strstr(words.at[first - 1], ":refs/bw/"))
		first--;
	/* Only "-- REMOTE" may stand between the leases and our refs, so that no branch travels with them. */
	return first >= 3 && first < words.len && str_eq(words.at[first - 2], "--") &&
	       str_starts(words.at[first - 3], "--force-with-lease=refs/bw/");
}

int call_claim(struct gate *g, struct tool_call *c)
{
	scope *s = g->s;
	struct proposed_action *refused = NULL;

	EACH(proposed, c->actions)
		if (!refused && proposed->action.claim && !proposed->admitted) {
			claims_publish(s, proposed->worktree);
			refused = claim_with_siblings(s, c, proposed) ? NULL : proposed;
		}
	if (!refused)
		return 0;
	const char *cause = str_copy(s, s->message);

	TRY(withdraw(g, c));
	scope_note(s, "%s", cause);
	TRY(explain_refusal(s, refused));
	call_decide(g, c);
	claims_publish(s, refused->worktree);
	TRY(worktree_lock(s, g->home));
	call_record_refusal(g, c);
	return ledger_close(s, g->home->ledger);
}

/* Whether the outcome of @p claim replaces @p there, which is what the remote says now. */
static bool has_the_say(const struct claim *claim, const char *there, const char *done)
{
	/* A success counts even if its claim was withdrawn meanwhile, or never arrived. */
	if (!*there)
		return !claim->foreign || claim->overrules;
	return str_eq(there, claim->commit) || (claim->overrules && str_eq(there, done));
}

static size_t count_refs_at(const strs *listed, const char *commit)
{
	size_t count = 0;

	for (size_t i = 0; i < listed->len; i += 2)
		count += str_eq(listed->at[i], commit);
	return count;
}

/* The last claim of a call to end takes OPEN with it. */
static bool publish(scope *s, const struct repo *repo, const struct claim *claim)
{
	const char *done = commit_saying(s, repo, "success", claim->key), *ref = ref_of(s, claim);
	ref_changes changes = { 0 };
	strs listed;

	if (!done || list_claims(&listed, s, repo, claim->remote) < 0)
		return false;
	const char *there = id_of(&listed, ref), *wanted = claim->outcome == BW_OUTCOME_SUCCESS ? done : "";
	bool holds = str_eq(id_of(&listed, OPEN), claim->commit), open = str_eq(there, claim->commit);
	bool last = holds && count_refs_at(&listed, claim->commit) == 1U + open;

	if (!str_eq(there, wanted) && has_the_say(claim, there, done))
		PUSH(s, changes, (struct ref_change){ ref, there, wanted });
	if (last)
		PUSH(s, changes, (struct ref_change){ OPEN, claim->commit, "" });
	if (changes.len && !change_refs(s, repo, claim->remote, changes))
		return false;
	/* Another clone may have ended the other claims at the same moment, and left OPEN to us. */
	if (!holds || last)
		return true;
	changes = (ref_changes){ 0 };
	PUSH(s, changes, (struct ref_change){ OPEN, claim->commit, "" });
	return list_claims(&listed, s, repo, claim->remote) == 0 &&
	       (count_refs_at(&listed, claim->commit) != 1 || change_refs(s, repo, claim->remote, changes));
}

void claims_publish(scope *s, struct worktree *worktree)
{
	VEC(struct claim) ended = { 0 };
	strs failing = { 0 };

	if (!worktree->ledger)
		return;
	/* A copy, since each one that is published leaves the ledger's list. */
	EACH_OF(claim, worktree->ledger->state->claims)
		if (claim->outcome >= BW_OUTCOME_FAILED)
			PUSH(s, ended, *claim);
	EACH(claim, ended) {
		if (strs_has(&failing, claim->remote) || !publish(s, worktree->repo, claim)) {
			strs_add_once(s, &failing, claim->remote);
		} else if (worktree_lock(s, worktree) == 0) {
			ledger_add(s, worktree->ledger, RECORD_CLAIM_PUBLISHED, claim);
			ledger_close(s, worktree->ledger);
		}
	}
}

int claims_fetch(scope *s, struct worktree *worktree)
{
	strs kinds = policy_action_kinds(s, worktree->policy), remotes = { 0 }, listed;

	EACH_OF(kind, kinds)
		if (policy_shared_through(worktree->policy, kind))
			strs_add_once(s, &remotes, policy_shared_through(worktree->policy, kind));
	claims_publish(s, worktree);
	EACH_OF(remote, remotes) {
		if (list_claims(&listed, s, worktree->repo, remote) < 0)
			continue;
		TRY(worktree_lock(s, worktree));
		import_open(s, worktree, remote, &listed);
		TRY(ledger_close(s, worktree->ledger));
	}
	return 0;
}

struct probe_result claim_probe(scope *s, const struct worktree *worktree, const struct claim *claim)
{
	strs listed;

	if (list_claims(&listed, s, worktree->repo, claim->remote) < 0)
		return (struct probe_result){ PROBE_UNKNOWN, text_brief(s, s->message, 400) };
	const char *there = id_of(&listed, ref_of(s, claim));

	if (str_eq(there, claim->commit))
		return (struct probe_result){ PROBE_UNKNOWN };
	if (str_eq(there, commit_saying(s, worktree->repo, "success", claim->key)))
		return (struct probe_result){
			PROBE_PRESENT, str_fmt(s, "its claim on %s says that it happened", claim->remote)
		};
	return (struct probe_result){ PROBE_ABSENT,
		                      str_fmt(s, "its claim on %s was withdrawn", claim->remote) };
}
