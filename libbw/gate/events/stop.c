/* The agent wants to end its turn. */
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/actions.h"
#include "gate/evidence.h"
#include "gate/gate.h"
#include "gate/turn_line.h"

/* What stands between the agent and the end of its turn, in one worktree. */
struct unmet {
	struct worktree *worktree;
	struct snapshot *files;
	const struct evidence *evidence; /* NULL if there is nothing to judge. */
	bool as_found;                   /* The files are those that the session began with. */
	bool checks, policy;
	const char *workflow;
	strs caveats; /* Names for the serious ones that it has not been sent back for. */
	struct turn_changes changes;
};

static bool is_unmet(const struct unmet *unmet)
{
	return unmet->checks || unmet->policy || unmet->workflow;
}

/* A session that came to a worktree later has no first snapshot of it, only the commit that it found. */
static bool is_as_found(scope *s, const struct unmet *unmet, const struct session *session)
{
	const char *tree = session->tree;
	struct snapshot *found;

	if (!tree && session->head && worktree_snapshot_of(&found, s, unmet->worktree, session->head) == 0)
		tree = found->tree;
	return (str_eq(tree, unmet->files->tree) ||
	        extension_specs_alone(s, unmet->worktree, tree, unmet->files->tree)) &&
	       str_eq(session->hidden, snapshot_hidden_digest(s, unmet->files, &(strs){ 0 }));
}

static const char *caveat_name(scope *s, const struct evidence_result *result, const struct caveat *caveat)
{
	return hash_name(s, LIST(result->kind, str_or(caveat->test, caveat->file)));
}

/* One that an earlier session left is not this agent's to put right. */
static bool sends_back(const struct gate *g, const struct worktree *worktree,
                       const struct evidence_result *result, const struct caveat *caveat)
{
	return worktree->policy->caveats == CAVEATS_SEND_BACK && caveat_is_serious(caveat) &&
	       result->status == BW_EVIDENCE_FRESH && str_eq(caveat->session, g->who.session);
}

static int find_unmet(struct gate *g, struct unmet *unmet)
{
	scope *s = g->s;
	struct worktree *worktree = unmet->worktree;
	const struct session *session = worktree_session(worktree, &g->who);
	bool workflow = extension_in_use(s, worktree);
	/* Only where it began can a session have worked without the ledger's knowing. */
	bool worked = session ? session->writer != WROTE_NOTHING
	                      : worktree == g->worktrees.at[0] || !g->who.session;

	if (!worked && !(session && session_has_news(session)))
		return 0;
	TRY(worktree_snapshot(&unmet->files, s, worktree));
	unmet->evidence = evidence_judge(s, worktree, &worktree->policy->require, unmet->files);
	unmet->as_found = !worked || (session && is_as_found(s, unmet, session));
	if (session && worked)
		unmet->changes = turn_changes_of(s, worktree, session, unmet->files);
	EACH(result, unmet->evidence->results) {
		bool inherited = !unmet->as_found && evidence_failed_from_start(s, worktree, result, session);

		unmet->checks |= !unmet->as_found && !inherited && result->status != BW_EVIDENCE_FRESH;
		EACH_OF(caveat, result->caveats)
			if (sends_back(g, worktree, result, caveat) &&
			    !(session && strs_has(&session->sent_back_for, caveat_name(s, result, caveat))))
				PUSH(s, unmet->caveats, caveat_name(s, result, caveat));
		if (inherited)
			PUSH(s, g->notices,
			     str_fmt(s, "%s fails as it did when the session began: %s.", result->kind,
			             evidence_reason(s, worktree, result)));
		/* An agent that was only asked to run the checks has nothing to put right. */
		if (unmet->as_found && result->status == BW_EVIDENCE_FAILED &&
		    str_eq(result->run->who.session, g->who.session))
			PUSH(s, g->notices,
			     str_fmt(s, "%s: %s.", result->kind, evidence_reason(s, worktree, result)));
	}
	unmet->policy = !unmet->as_found && worktree->forgotten;
	unmet->workflow = workflow && worked ? extension_ask(g, worktree, true,
	                                                     js_object(s, "tree:s", unmet->files->tree))
	                                     : NULL;
	return 0;
}

static const char *plural(int64_t count)
{
	return count == 1 ? "" : "s";
}

/* The workflow's first line is its finding, and the rest is advice for the agent. */
static const char *workflow_finding(scope *s, const struct unmet *unmet)
{
	return unmet->workflow ? str_part(s, unmet->workflow, strcspn(unmet->workflow, "\n")) : NULL;
}

static const char *unmet_text(const struct gate *g, const struct unmet *unmet, const char *workflow)
{
	scope *s = g->s;
	const struct worktree *worktree = unmet->worktree;
	strs lines = { 0 };

	if (unmet->checks)
		PUSH(s, lines, evidence_complaints(s, unmet->evidence));
	if (unmet->checks && calls_await_check(g, worktree))
		PUSH(s, lines,
		     "A check that has not ended counts only once it has. If one is still running, wait for "
		     "it.");
	if (unmet->caveats.len)
		PUSH(s, lines,
		     str_fmt(s, "%s\nPut that back and fix the code, or tell the person why it is right.",
		             evidence_serious_caveats(s, unmet->evidence)));
	if (unmet->policy)
		PUSH(s, lines,
		     "- The policy is invalid, so the required checks are not known. Tell the person.");
	if (workflow)
		PUSH(s, lines, str_fmt(s, "- %s", workflow));
	if (worktree != g->home || !path_inside(path_real(s, g->event.cwd), worktree->repo->root))
		PUSH(s, lines,
		     str_fmt(s, "This is about %s, so go there first.", text_quote(s, worktree->repo->root)));
	return strs_join(s, &lines, "\n");
}

/* So that an agent which goes round in circles can see that it does. */
static const char *session_tally(const struct gate *g, const struct worktree *worktree)
{
	scope *s = g->s;
	const struct session none = { 0 },
	                     *session = g->who.session ? worktree_session(worktree, &g->who) : &none;
	buf text = { 0 };

	buf_str(s, &text, session->counts.len ? "This session: " : "This session: no check has run; ");
	EACH_OF(counts, session->counts) {
		buf_fmt(s, &text, "%s had %lld run%s", counts->kind, (long long)counts->runs,
		        plural(counts->runs));
		if (counts->failing > 1)
			buf_fmt(s, &text, " and %lld failures in a row", (long long)counts->failing);
		buf_str(s, &text, "; ");
	}
	buf_fmt(s, &text, "sent back %lld time%s.", (long long)session->send_backs,
	        plural(session->send_backs));
	return text.at;
}

static const char *policy_news(scope *s, const struct worktree *worktree, const struct session *session,
                               const char **told)
{
	const struct policy *policy = worktree->policy;
	const char *digest = worktree->stamp && !policy->error ? policy_digest(s, policy) : NULL;

	*told = policy->vanished ? "gone" : str_or(digest, worktree->stamp);
	if (policy->error)
		return str_fmt(s, "every side effect is denied until you fix %s. %s.", BW_POLICY_PATH,
		               policy->error);
	if (!session || str_eq(*told, str_or(session->told_policy, session->policy_digest)))
		return NULL;
	return policy->vanished
	               ? "the policy file vanished during this session. Its checks are still required; "
	                 "restore " BW_POLICY_PATH "."
	               : "the policy changed during this session. If that was not you, see `bw policy`.";
}

static bool may_send_back(const struct gate *g, const struct session *session, const char *content)
{
	if ((session && strs_has(&session->sent_back_for, content)) || g->event.turn == BW_TURN_SENT_BACK)
		return false;
	return g->event.turn == BW_TURN_FIRST || (session && !session->sent_back);
}

static strs missing_checks(scope *s, const struct unmet *unmet)
{
	strs missing = { 0 };

	for (size_t i = 0; unmet->evidence && i < unmet->evidence->results.len; i++)
		if (unmet->evidence->results.at[i].status != BW_EVIDENCE_FRESH)
			PUSH(s, missing, unmet->evidence->results.at[i].kind);
	return missing;
}

static void send_back(struct gate *g, const struct unmet *unmet, const char *content)
{
	scope *s = g->s;
	struct turn turn = { worktree_actor(unmet->worktree, &g->who),
		             .tree = unmet->files ? unmet->files->tree : NULL,
		             content,
		             .tokens = g->event.tokens > 0 ? g->event.tokens : 0,
		             missing_checks(s, unmet),
		             unmet->caveats };

	ledger_add(s, unmet->worktree->ledger, RECORD_SENT_BACK, &turn);
	gate_tighten(
	        g, BW_DENY,
	        str_fmt(s,
	                "not done yet, for the files as they are now.\n%s\n%s If you cannot put this right, "
	                "tell the person plainly what is unproved",
	                unmet_text(g, unmet, unmet->workflow), session_tally(g, unmet->worktree)));
}

static void end_turn(struct gate *g, const struct unmet *unmet)
{
	scope *s = g->s;
	const struct worktree *worktree = unmet->worktree;
	struct turn turn = {
		worktree_actor(worktree, &g->who), .tree = unmet->files ? unmet->files->tree : NULL,
		.model = g->event.model,           g->event.effort,
		workflow_finding(s, unmet),        .tokens = g->event.tokens > 0 ? g->event.tokens : 0,
		missing_checks(s, unmet),          .complete_tree = unmet->changes.tree,
		unmet->changes.in_session
	};
	const struct session *session = worktree_session(worktree, &g->who);
	const char *news = policy_news(s, worktree, session, &turn.told_policy);

	if (session && unmet->evidence)
		strs_add_all(s, &g->headlines, turn_lines(s, session, unmet->evidence, &unmet->changes).at);
	if (is_unmet(unmet))
		PUSH(s, g->notices,
		     str_fmt(s, "the agent stopped with its work unproved.\n%s",
		             unmet_text(g, unmet, turn.reason)));
	if (news)
		PUSH(s, g->notices, news);
	if (g->who.session)
		ledger_add(s, worktree->ledger, RECORD_TURN_ENDED, &turn);
}

/* The agent answers for each worktree that it wrote in. One that only a subagent did counts once it is
 * merged. */
static void add_siblings(struct gate *g, const struct worktree *worktree)
{
	EACH_OF(session, worktree->ledger->state->sessions) {
		bool own = same_session(&session->who, &g->who) && session->writer == WROTE_ITSELF;
		const struct repo *sibling =
		        own ? repo_sibling(g->s, worktree->repo, session->who.worktree) : NULL;

		if (sibling)
			gate_worktree(g, sibling->root);
	}
}

/* A host may never say that one has stopped, so the ledger's word lasts only for a while. */
static bool subagent_at_work(const struct gate *g, const struct worktree *worktree)
{
	const struct session *session =
	        state_session(worktree->ledger->state, &(struct actor){ g->who.host, g->who.session });
	int64_t began;

	if (g->event.subagents || !session)
		return g->event.subagents == BW_SUBAGENTS_AT_WORK;
	return FIND(agent, session->agents,
	            !agent->ended && !agent->orphaned && clock_parse(&began, agent->at) &&
	                    clock_now() - began < HOUR);
}

/* The model has not spoken since the last answer, so this is a second copy of the hook, for the same stop. */
static bool is_answered(const struct gate *g, const struct session *session, const struct unmet *unmet)
{
	if (!session || g->event.tokens <= 0 || g->event.tokens != session->tokens)
		return false;
	if (session->sent_back)
		return g->event.turn == BW_TURN_FIRST;
	return !session_has_news(session) && unmet->files && str_eq(session->last_tree, unmet->files->tree);
}

static int stop_at(struct gate *g, struct worktree *worktree)
{
	scope *s = g->s;
	struct unmet unmet = { worktree };

	TRY(calls_close_turn(g, worktree, true));
	add_siblings(g, worktree);
	if (subagent_at_work(g, worktree))
		return 0;
	TRY(find_unmet(g, &unmet));
	TRY(worktree_lock(s, worktree));
	session_note(g, worktree, is_unmet(&unmet));

	const struct session *session = worktree_session(worktree, &g->who);
	const char *content = unmet.files ? content_name(s, content_of(s, unmet.files, (strs){ 0 })) : NULL;

	if ((is_unmet(&unmet) || unmet.caveats.len) && may_send_back(g, session, content))
		send_back(g, &unmet, content);
	else if (!is_answered(g, session, &unmet))
		end_turn(g, &unmet);
	strs blockers = actions_trouble(s, worktree, true);

	EACH_OF(blocker, blockers)
		strs_add_once(s, &g->notices, str_fmt(s, "%s.", blocker));
	return ledger_close(s, worktree->ledger);
}

/* With no ledger to count in, only the host's word can keep a send-back from repeating. */
static void stop_without_ledger(struct gate *g, const struct worktree *worktree)
{
	const char *cause = str_copy(g->s, g->s->message);
	bool reader = g->who.session &&
	              str_ends(file_read_line(g->s, worktree_marker(g->s, worktree->repo, &g->who)),
	                       writer_names[WROTE_NOTHING]) &&
	              worktree->ledger && !ledger_fault(g->s, worktree->ledger);

	gate_warn(g, "check this turn's work");
	if (g->event.turn != BW_TURN_FIRST) {
		g->decision = BW_ALLOW;
	} else if (worktree->policy->require.len && !reader) {
		gate_tighten(g, BW_DENY,
		             str_fmt(g->s,
		                     "the required checks cannot be confirmed: %s. Tell the person "
		                     "that they are unproved, and why",
		                     cause));
	}
}

void gate_stop(struct gate *g)
{
	for (size_t i = 0; i < g->worktrees.len; i++) {
		struct worktree *worktree = g->worktrees.at[i];

		if (!worktree->borrowed && (worktree->stamp || path_exists(worktree->repo->state_dir)) &&
		    stop_at(g, worktree) < 0)
			stop_without_ledger(g, worktree);
		snapshot_prune(g->s, worktree->repo);
	}
	g->context = (strs){ 0 };
}
