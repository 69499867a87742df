#include "gate/actions.h"

#include "base/clock.h"
#include "base/mask.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/text.h"
#include "gate/claims.h"
#include "gate/patience.h"
#include "ledger/search.h"

/* No host tells when a command that was sent off with `&` ends. */
enum { DETACHED_TIMEOUT = 10 * MINUTE };

/* Work out its target once more, from how things stand. */
static int resolve_now(struct target *target, scope *s, const struct worktree *worktree,
                       const struct action *action)
{
	const struct repo *repo = action->location ? repo_find(s, action->location) : NULL;
	struct head head = repo ? repo_head(s, repo) : (struct head){ 0 };
	struct action now = *action;

	/* A later command on the line may have left the branch. */
	if (repo && now.branch && !now.rebranched && !str_eq(now.branch, head.branch))
		head = (struct head){ git_ask(s, repo->root,
			                      LIST("rev-parse", "-q", "--verify",
			                           str_fmt(s, "refs/heads/%s", now.branch))),
			              now.branch };
	now.head = head.commit;
	now.branch = head.branch;
	/* The line may have made the worktree. */
	if (repo && *repo->worktree_name)
		now.dir = str_or(path_inside(now.location, repo->root), now.location);
	return target_resolve(
	        target, s, &(struct resolve_cache){ true, worktree->repo, &worktree->policy->ignore }, &now);
}

struct action_update *action_bind(scope *s, const struct worktree *worktree, struct action *action)
{
	struct action now = *action;
	struct target target;

	if (resolve_now(&target, s, worktree, action) < 0)
		return NULL;
	struct action_update bound = { now.id, .impossible = target.impossible, .effects = target.effects,
		                       .expect = target.expect };

	now.expect = target.expect;
	now.binding = BIND_NOW;
	bound.description = str_clip(s, mask_text(s, action_describe(s, &now)), 300);
	action_apply(action, RECORD_ACTION_BOUND, &bound);
	return COPY(s, bound);
}

struct probe_result action_confirm(scope *s, const struct worktree *worktree, struct action *action,
                                   const struct call_end *end)
{
	struct probe_result result = { 0 };
	int64_t deadline = s->deadline;
	struct target now;

	if (!action_ended_well(action, end))
		return result;
	/* What hangs must leave time for the record. */
	s->deadline = deadline ? (clock_ticks() + deadline) / 2 : 0;
	action->ended_well = true;
	if (action_needs_probe(s, action)) {
		result = action_probe(s, action);
	} else if (!action->expect && !action->edited_after && !action->background &&
	           resolve_now(&now, s, worktree, action) == 0 && now.after.len) {
		/* A deploy may write its own log, and the next one is a repeat all the same. */
		result = (struct probe_result){ PROBE_PRESENT, NULL, now.after };
		EACH_OF(effect, action->effects)
			PUSH(s, result.effects, effect);
	}
	s->deadline = deadline;
	return result;
}

struct action_update action_confirmed_outcome(scope *s, const struct action *action,
                                              const struct call_end *end, struct probe_result confirmed)
{
	bool no_program = action->missing_program &&
	                  !path_finds_program(s, str_or(action->location, "/"), action->missing_program);
	struct action_update outcome = action_outcome(s, action, end, no_program);

	if (confirmed.found != PROBE_UNKNOWN) {
		outcome.outcome = confirmed.found == PROBE_PRESENT ? BW_OUTCOME_SUCCESS : BW_OUTCOME_FAILED;
		outcome.detail = confirmed.detail;
		outcome.effects = confirmed.effects.len ? confirmed.effects : outcome.effects;
	}
	return outcome;
}

bool action_blocks(const struct worktree *worktree, const struct action *action)
{
	return action_is_open(action) && !policy_is_minor(worktree->policy, action->kind);
}

const char *action_trouble(scope *s, const struct action *action)
{
	const char *id = text_brief(s, action->id, 60);

	return str_fmt(s,
	               "the outcome of `%s` (%s) is unknown: %s. %s the person can settle it with "
	               "`bw reconcile %.12s --outcome success|failed --note TEXT`",
	               text_brief(s, str_or(action->command, ""), 160), id,
	               text_brief(s, str_or(action->detail, "it may still be running"), 400),
	               action_may_be_running(action) ? "Wait for it to end; if it has,"
	               : action->expect || action->follows || (action->claim && action->claim->foreign)
	                       ? "`bw reconcile` looks again; failing that,"
	                       : "Do not repeat it. After looking at what happened,",
	               id);
}

strs actions_trouble(scope *s, const struct worktree *worktree, bool only_unknown)
{
	enum { MOST_NAMED = 3 };
	strs sentences = { 0 };
	size_t count = 0;

	EACH_OF(action, worktree->ledger->state->actions)
		if (action_blocks(worktree, action) &&
		    (!only_unknown || action->status == BW_OUTCOME_UNKNOWN) && ++count <= MOST_NAMED)
			PUSH(s, sentences, action_trouble(s, action));
	if (count > MOST_NAMED)
		PUSH(s, sentences,
		     str_fmt(s, "the outcome of %zu more is unknown too; `bw status` lists them",
		             count - MOST_NAMED));
	return sentences;
}

bool session_is_over(scope *s, const struct session *session)
{
	return session && (session->ended || platform_process_gone(s, (long)session->pid, session->process));
}

/* A host that kills a shell may leave its children at work. */
bool action_process_remains(scope *s, const struct action *action)
{
	const struct repo *repo = action->location ? repo_find(s, action->location) : NULL;
	const char *verb = NULL;

	EACH_OF(word, action->argv)
		verb = !verb && str_among(word, "push pr release publish") ? word : verb;
	return repo && action->argv.len &&
	       platform_may_be_running(s, repo->root, LIST(action->argv.at[0], verb));
}

/* While it may still be running, or waiting for a person's yes, absence proves nothing. */
static bool is_over(scope *s, const struct ledger_state *state, const struct action *action)
{
	int64_t begun = clock_now();

	clock_parse(&begun, action->at);

	int64_t age = clock_now() - begun;
	bool ended = action->detached ? age > DETACHED_TIMEOUT
	                              : !action_may_be_running(action) || age > DAY ||
	                                        session_is_over(s, state_session(state, &action->who));

	return action->seen_ending || (ended && !action_process_remains(s, action));
}

/* What was learned about one open action. */
struct inquiry {
	struct action *action;
	bool over;
	const struct action_update *bound;
	struct probe_result result;
};
typedef VEC(struct inquiry) inquiries;

static bool has_failed(scope *s, const struct worktree *worktree, const inquiries *earlier, const char *id)
{
	struct action *action;

	EACH(each, *earlier)
		if (str_eq(each->action->id, id))
			return each->over && each->result.found == PROBE_ABSENT;
	return search_action(&action, s, worktree->ledger, id) == 0 && action->status == BW_OUTCOME_FAILED;
}

static bool is_foreign(const struct action *action)
{
	return action->claim && action->claim->foreign;
}

static bool nothing_to_learn(const struct action *action, const char *call)
{
	if (action->status == BW_OUTCOME_PENDING)
		return call && str_eq(action->call, call);
	return !action->awaiting && !action_is_unbound(action) && !action->expect && !action->impossible &&
	       !action->follows && !is_foreign(action);
}

static struct probe_result probe_unless_silent(scope *s, const struct worktree *worktree,
                                               const struct action *action)
{
	const char *name = is_foreign(action) ? action->claim->remote : action_asks(s, action);

	if (was_silent_lately(s, worktree->repo, name))
		return (struct probe_result){ PROBE_UNKNOWN };
	struct probe_result result =
	        is_foreign(action) ? claim_probe(s, worktree, action->claim) : action_probe(s, action);

	note_silence(s, worktree->repo, name);
	return result;
}

static struct inquiry probe_open_action(scope *s, const struct worktree *worktree, const inquiries *earlier,
                                        struct action *action)
{
	struct inquiry found = { action, is_over(s, worktree->ledger->state, action) };

	if (is_foreign(action))
		return (struct inquiry){ action, true, .result = probe_unless_silent(s, worktree, action) };
	if (action_is_unbound(action) && (!found.over || !(found.bound = action_bind(s, worktree, action))))
		return found;
	if (action->impossible)
		found.result = (struct probe_result){ PROBE_ABSENT, action->impossible };
	else if (action->expect)
		found.result = probe_unless_silent(s, worktree, action);
	/* Its own probe comes first: a merge may delete the very branch that the push before it made. */
	if (found.result.found == PROBE_UNKNOWN && found.over && action->follows &&
	    has_failed(s, worktree, earlier, action->follows))
		found.result = (struct probe_result){
			PROBE_ABSENT, "the action before it on the line failed, so it never started"
		};
	if (found.result.found == PROBE_ABSENT && !found.over)
		found.result = (struct probe_result){
			PROBE_UNKNOWN, str_fmt(s, "%s yet, but it may still be running", found.result.detail)
		};
	return found;
}

/* Under the lock. What was learned about an action that has moved on meanwhile is dropped. */
static void record_inquiry(scope *s, struct ledger *ledger, const struct inquiry *inquiry)
{
	const struct action *now = state_action(ledger->state, inquiry->action->id);
	struct action_update update =
	        action_update_of(inquiry->action, BW_OUTCOME_UNKNOWN, inquiry->result.detail);
	enum record_type type = RECORD_ACTION_RECONCILED;

	if (!now || now->status != inquiry->action->status)
		return;
	if (inquiry->bound && action_is_unbound(now))
		ledger_add(s, ledger, RECORD_ACTION_BOUND, inquiry->bound);
	if (inquiry->result.found != PROBE_UNKNOWN) {
		update.outcome =
		        inquiry->result.found == PROBE_PRESENT ? BW_OUTCOME_SUCCESS : BW_OUTCOME_FAILED;
		update.method = "probe";
		update.effects = inquiry->result.effects.len ? inquiry->result.effects : update.effects;
	} else if (inquiry->over && action_may_be_running(now)) {
		type = RECORD_ACTION_ENDED;
		update.detail = str_or(update.detail, "it is over, and the host never said how it ended");
	} else if (update.detail && !str_eq(now->detail, update.detail)) {
		type = RECORD_ACTION_PROBED;
		update.effects = (effect_list){ 0 };
	} else {
		return;
	}
	ledger_add(s, ledger, type, &update);
	action_apply(inquiry->action, type, &update);
}

int actions_reconcile(action_list *out, scope *s, struct worktree *worktree, const char *call)
{
	int64_t deadline = s->deadline;
	action_list actions = { 0 };
	inquiries made = { 0 };

	/* Probes that hang must leave time for the answer. */
	if (deadline)
		s->deadline = (clock_ticks() + deadline) / 2;
	EACH_OF(open, worktree->ledger->state->actions) {
		PUSH(s, actions, COPY(s, *open));
		PUSH(s, made,
		     nothing_to_learn(open, call) ? (struct inquiry){ LAST(actions) }
		                                  : probe_open_action(s, worktree, &made, LAST(actions)));
	}
	s->deadline = deadline;
	if (out)
		*out = actions;
	if (made.len) {
		TRY(worktree_lock(s, worktree));
		EACH(inquiry, made)
			record_inquiry(s, worktree->ledger, inquiry);
		TRY(ledger_close(s, worktree->ledger));
	}
	claims_publish(s, worktree);
	return 0;
}
