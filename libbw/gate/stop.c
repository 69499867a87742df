/* The agent wants to end its turn. */
#include "base/path.h"
#include "base/text.h"
#include "gate/actions.h"
#include "gate/evidence.h"
#include "gate/gate.h"
#include "rules/fresh.h"

struct turn {
	struct site *site;
	struct snapshot *files;
	const json_t *report;
	strs lacks; /* Why the work is not done. */
};

static const char *counts_of(scope *s, const json_t *session)
{
	buf text = { 0 };
	const char *kind;
	json_t *counts;

	json_object_foreach(js_get(session, "counts"), kind, counts) {
		long long runs = js_int(counts, "runs"), failing = js_int(counts, "failing");

		buf_fmt(s, &text, "%s had %lld run%s and %lld failure%s in a row; ", kind, runs,
		        runs == 1 ? "" : "s", failing, failing == 1 ? "" : "s");
	}
	long long blocks = js_int(session, "blocks");

	return str_fmt(s, "This session: %ssent back %lld time%s.", text.len ? text.at : "no check has run; ",
	               blocks, blocks == 1 ? "" : "s");
}

/* A session that came to a worktree later has no first snapshot of it, only the commit that it found. */
static bool is_as_found(scope *s, const struct turn *turn, const json_t *session)
{
	const char *tree = js_str(session, "tree"), *head = js_str(session, "head");
	struct snapshot *found;

	if (!tree && head && site_snapshot_of(&found, s, turn->site, head) == 0)
		tree = found->tree;
	return str_eq(tree, turn->files->tree) &&
	       str_eq(js_str(session, "hidden"), snapshot_hidden_digest(s, turn->files, &(strs){ 0 }));
}

static int find_lacks(struct gate *g, struct turn *turn)
{
	scope *s = g->s;
	struct site *site = turn->site;
	const json_t *session = session_of(g, site);
	bool workflow = workflow_in_use(s, site);

	/* Only where it began can a session have worked without the ledger's knowing. */
	bool worked = session ? js_is(session, "wrote") : site == g->sites.at[0] || !g->who.session;

	if (!worked || (!site->policy->require.len && !site->forgotten && !workflow))
		return 0;
	TRY(site_snapshot(&turn->files, s, site));
	turn->report = evidence_report(s, site, &site->policy->require, turn->files);

	const char *complaints = evidence_complaints(s, turn->report);
	bool unchanged = is_as_found(s, turn, session);

	/* An agent that was only asked to run the checks has nothing to put right. */
	EACH_JSON(result, unchanged ? js_get(turn->report, "results") : NULL)
		if (js_says(result, "status", "failed") &&
		    js_says(js_get(result, "evidence"), "session", g->who.session))
			PUSH(s, g->notices,
			     str_fmt(s, "%s: %s.", js_str(result, "kind"), js_str(result, "reason")));
	if (!unchanged && *complaints)
		PUSH(s, turn->lacks, complaints);
	if (turn->lacks.len && calls_await_check(g, site))
		PUSH(s, turn->lacks,
		     "A check that has not ended counts only once it has. If one is still running, wait for "
		     "it.");
	if (!unchanged && site->forgotten)
		PUSH(s, turn->lacks,
		     "- The policy is invalid, so the required checks are not known. Tell the person.");

	struct advice advice =
	        workflow ? workflow_advise(g, site, true, js_object(s, "tree:s", turn->files->tree))
	                 : (struct advice){ BW_ALLOW };

	if (advice.decision == BW_DENY)
		PUSH(s, turn->lacks, str_fmt(s, "- %s", advice.reason));
	if (turn->lacks.len &&
	    (site != g->home || !path_inside(path_real(s, g->event.cwd), site->repo->root)))
		PUSH(s, turn->lacks,
		     str_fmt(s, "This is about %s, so go there first.", text_quote(s, site->repo->root)));
	return 0;
}

static const char *policy_news(scope *s, const struct site *site, const json_t *session, const char **told)
{
	const struct policy *policy = site->policy;
	const char *digest = site->stamp && !policy->error ? policy_digest(s, policy) : NULL;

	*told = policy->vanished ? "gone" : str_or(digest, site->stamp);
	if (policy->error)
		return str_fmt(s, "every side effect is denied until you fix %s. %s.", BW_POLICY_PATH,
		               policy->error);
	if (!session || str_eq(*told, str_or(js_str(session, "toldPolicy"), js_str(session, "policyDigest"))))
		return NULL;
	return policy->vanished
	               ? "the policy file vanished during this session. Its checks are still required; "
	                 "restore " BW_POLICY_PATH "."
	               : "the policy changed during this session. If that was not you, see `bw policy`.";
}

static bool may_send_back(const struct gate *g, const json_t *session, const char *content)
{
	strs earlier = js_strs(g->s, js_get(session, "blockedAt"));

	if (strs_has(&earlier, content) || g->event.turn == BW_TURN_SENT_BACK)
		return false;
	return g->event.turn == BW_TURN_FIRST || (session && !js_is(session, "sentBack"));
}

static void send_back(struct gate *g, const struct turn *turn, const char *content)
{
	scope *s = g->s;
	json_t *data = site_record(s, turn->site, &g->who);
	strs missing = { 0 };

	EACH_JSON(result, js_get(turn->report, "results"))
		if (!js_says(result, "status", "fresh"))
			PUSH(s, missing, js_str(result, "kind"));
	js_set(s, data, "missing:l tree:s content:s", &missing, turn->files->tree, content);
	ledger_add(s, turn->site->ledger, "completion.blocked", data);
	gate_tighten(
	        g, BW_DENY,
	        str_fmt(s,
	                "not done yet, for the files as they are now.\n%s\n%s If you cannot put this right, "
	                "tell the person plainly what is unproved",
	                strs_join(s, &turn->lacks, "\n"), counts_of(s, session_of(g, turn->site))));
}

static void let_go(struct gate *g, const struct turn *turn)
{
	scope *s = g->s;
	const struct site *site = turn->site;
	json_t *data = site_record(s, site, &g->who);
	const char *told, *news = policy_news(s, site, session_of(g, site), &told);

	if (turn->lacks.len)
		PUSH(s, g->notices,
		     str_fmt(s, "the agent stopped with its work unproved.\n%s\n%s",
		             strs_join(s, &turn->lacks, "\n"), counts_of(s, session_of(g, site))));
	if (news)
		PUSH(s, g->notices, news);
	js_set(s, data, "toldPolicy:S tree:S model:S effort:S", told, turn->files ? turn->files->tree : NULL,
	       g->event.model, g->event.effort);
	if (g->event.tokens > 0)
		js_set(s, data, "tokens:I", (int64_t)g->event.tokens);
	if (g->who.session)
		ledger_add(s, site->ledger, "turn.ended", data);
}

/* The agent answers for each worktree that it wrote in. One that a subagent took up counts once it is merged.
 */
static void add_siblings(struct gate *g, const struct site *site)
{
	EACH_JSON(session, js_get(site->ledger->state, "sessions")) {
		bool own = js_says(session, "host", g->who.host) &&
		           str_eq(js_str(session, "session"), g->who.session) && js_is(session, "wrote") &&
		           !js_str(session, "firstWriter");
		const struct repo *sibling =
		        own ? repo_sibling(g->s, site->repo, worktree_of(session)) : NULL;

		if (sibling)
			gate_site(g, sibling->root);
	}
}

static int stop_at(struct gate *g, struct site *site)
{
	scope *s = g->s;
	struct turn turn = { site };

	TRY(calls_close_turn(g, site, true));
	add_siblings(g, site);
	TRY(find_lacks(g, &turn));
	TRY(site_lock(s, site));
	session_note(g, site, turn.lacks.len);

	const char *content = turn.files ? content_name(s, turn.files->tree, NULL,
	                                                snapshot_hidden_digest(s, turn.files, &(strs){ 0 }))
	                                 : NULL;

	if (turn.lacks.len && may_send_back(g, session_of(g, site), content))
		send_back(g, &turn, content);
	else
		let_go(g, &turn);
	EACH_JSON(action, js_get(site->ledger->state, "actions"))
		if (action_blocks(site, action) && js_says(action, "status", "unknown"))
			strs_add_once(s, &g->notices, str_fmt(s, "%s.", action_trouble(s, action)));
	return ledger_close(s, site->ledger);
}

/* With no ledger to count in, only the host's word can keep a send-back from repeating. */
static void stop_blind(struct gate *g, const struct site *site)
{
	const char *cause = str_copy(g->s, g->s->message);
	bool reader = g->who.session &&
	              str_ends(file_read_line(g->s, site_marker(g->s, site->repo, &g->who)), "read") &&
	              site->ledger && !ledger_fault(g->s, site->ledger);

	gate_mishap(g, "check this turn's work");
	if (g->event.turn != BW_TURN_FIRST) {
		g->decision = BW_ALLOW;
	} else if (site->policy->require.len && !reader) {
		gate_tighten(g, BW_DENY,
		             str_fmt(g->s,
		                     "the required checks cannot be confirmed: %s. Tell the person "
		                     "that they are unproved, and why",
		                     cause));
	}
}

void gate_stop(struct gate *g)
{
	for (size_t i = 0; i < g->sites.len; i++) {
		struct site *site = g->sites.at[i];

		if (!site->borrowed && (site->stamp || path_exists(site->repo->state_dir)) &&
		    stop_at(g, site) < 0)
			stop_blind(g, site);
	}
	g->context = (strs){ 0 };
}
