#include "ledger/fold.h"

#include "ledger/record.h"
#include "model/point.h"
#include "rules/fresh.h"

enum {
	MOST_MINOR = 32,
	MOST_CALLS = 64,
	MOST_CONTENTS = 48,
	MOST_HISTORIES = 256,
	MOST_SESSIONS = 24,
	MOST_SEND_BACKS = 32,
	MOST = 32,
	MOST_WASTE = 256 << 10
};

/* One record on its way into the state. */
struct entry {
	scope *s;
	struct ledger_state *state;
	enum record_type type;
	void *value;
	const json_t *data;
	int64_t where;
};

/* Put @p item last in @p list, and drop the oldest if that is then too long. */
#define REMEMBER(s, list, item, most)                                                                        \
	do {                                                                                                 \
		REMOVE(list, item);                                                                          \
		PUSH(s, list, item);                                                                         \
		if ((list).len > (most))                                                                     \
			REMOVE(list, (list).at[0]);                                                          \
	} while (0)

static void forget_claim(const struct entry *e, const struct claim *claim)
{
	REMOVE(e->state->claims, FIND(each, e->state->claims,
	                              str_eq(each->key, claim->key) && str_eq(each->commit, claim->commit)));
}

static void remember_claim(const struct entry *e, struct claim claim)
{
	struct claim *kept = COPY(e->s, claim);

	forget_claim(e, kept);
	REMEMBER(e->s, e->state->claims, kept, 8 * (size_t)MOST);
}

static void claim_published(const struct entry *e)
{
	forget_claim(e, e->value);
}

static void action_begun(const struct entry *e)
{
	struct action *action = e->value, *oldest_minor = NULL;
	size_t minor = 0;

	if (!action->id || !action->kind || state_action(e->state, action->id))
		return;
	PUSH(e->s, e->state->actions, action_begin(action));
	e->state->legacy |= !js_get(e->data, "effects");
	if (action->claim)
		remember_claim(e, *action->claim);
	EACH_OF(each, e->state->actions)
		if (each->minor && !minor++)
			oldest_minor = each;
	if (minor > MOST_MINOR)
		REMOVE(e->state->actions, oldest_minor);
}

static void action_changed(const struct entry *e)
{
	const struct action_update *update = e->value;
	struct action *action = state_action(e->state, update->id);

	if (action)
		action_apply(action, e->type, update);
	if (update->claim)
		remember_claim(e, *update->claim);
	if (!action || action_is_open(action))
		return;
	if (action->claim) {
		action->claim->outcome = action->status;
		remember_claim(e, *action->claim);
	}
	struct session *session = state_session(e->state, &action->who);

	if (session && action->status == BW_OUTCOME_SUCCESS && action->description)
		REMEMBER(e->s, session->turn_effects, action->description, MOST);
	REMOVE(e->state->actions, action);
}

static void call_changed(const struct entry *e)
{
	struct open_call *call = e->value;

	if (e->type == RECORD_CALL_BEGUN)
		REMEMBER(e->s, e->state->calls, call, MOST_CALLS);
	else
		REMOVE(e->state->calls, state_call(e->state, call->key, call->who.worktree));
}

static void count_run(scope *s, struct session *session, const struct check_run *run, const char *content)
{
	struct run_counts *counts = FIND(each, session->counts, str_eq(each->kind, run->kind));
	bw_evidence_status proves = run_proves(run);

	if (!counts)
		PUSH(s, session->counts, counts = COPY(s, (struct run_counts){ run->kind }));
	counts->runs++;
	counts->trees += !str_eq(counts->content, content);
	counts->content = content;
	counts->failing = proves == BW_EVIDENCE_FRESH ? 0 : counts->failing + (proves == BW_EVIDENCE_FAILED);
}

/* So that one run is recorded once, a call learns which of its checks the watcher has recorded. */
static void note_watched(const struct entry *e, struct session *session, const struct check_run *run)
{
	const char *known =
	        session ? FIND(name, session->watched_programs, str_eq(name, run->wrapped)) : NULL;

	if (session && run->watched && !known)
		REMEMBER(e->s, session->watched_programs, run->wrapped, MOST);
	else if (known && !run->watched && (!run->excluded || run->excluded == EXCLUDED_UNWATCHED))
		REMOVE(session->watched_programs, known);
	EACH_OF(call, e->state->calls)
		EACH_OF(begun, call->runs)
			if (run->watched && str_eq(begun->wrapped, run->wrapped) &&
			    str_eq(begun->kind, run->kind) && same_session(&call->who, &run->who)) {
				begun->seen = (struct maybe){ true, e->where };
				begun->seen_failing = run->exit_code.known && run->exit_code.value;
			}
}

static void check_ran(const struct entry *e)
{
	const struct check_run *run = e->value;
	const char *content = content_name(e->s, run->after);
	struct session *session = state_session(e->state, &run->who);
	struct check_history *history = NULL, *oldest = NULL, *counted = NULL;
	bool counts = run_proves(run) == BW_EVIDENCE_FRESH || run_proves(run) == BW_EVIDENCE_FAILED;
	size_t others = 0;

	if (!run->kind)
		return;
	EACH_OF(each, e->state->histories) {
		if (!str_eq(each->kind, run->kind) || !str_eq(each->worktree, run->who.worktree))
			continue;
		counted = each->counted ? each : counted;
		if (str_eq(each->content, content) && str_eq(each->definition, run->definition))
			history = each;
		else if (!others++)
			oldest = each;
	}
	if (others >= MOST_CONTENTS)
		REMOVE(e->state->histories, oldest);
	if (!history)
		history = COPY(e->s, (struct check_history){ run->who.worktree, run->kind, content,
		                                             run->definition });
	if (counts && counted && !history->counted && str_eq(counted->definition, run->definition))
		history_inherit(e->s, history, counted);
	if (counts)
		REMOVE(e->state->lost, state_lost_result(e->state, run->kind, run->who.worktree));
	if (run->wrapped)
		note_watched(e, session, run);
	history_add(e->s, history, run, e->where);
	REMEMBER(e->s, e->state->histories, history, MOST_HISTORIES);
	if (session)
		count_run(e->s, session, run, content);
}

/* A session that is resumed or compacted keeps its first tree. */
static void session_started(const struct entry *e)
{
	struct session *started = e->value, *session = state_session(e->state, &started->who), *ended = NULL;

	if (!started->who.session || !started->who.host)
		return;
	/* Subagents do not come back with a session that is resumed. */
	EACH_OF(each, e->state->sessions)
		if (same_session(&each->who, &started->who) &&
		    (each->ended || !str_eq(each->process, started->process)))
			EACH_OF(agent, each->agents)
				agent->orphaned = true;
	session = session ? session : started;
	session->pid = started->pid;
	session->prelude = started->prelude;
	session->process = started->process;
	session->model = str_or(started->model, session->model);
	session->transcript = str_or(started->transcript, session->transcript);
	session->ended = NULL;
	EACH_OF(each, e->state->sessions)
		ended = !ended && each->ended ? each : ended;
	if (e->state->sessions.len >= MOST_SESSIONS)
		REMOVE(e->state->sessions, ended);
	REMEMBER(e->s, e->state->sessions, session, 4 * (size_t)MOST_SESSIONS);
}

static void session_ended(const struct entry *e)
{
	const struct turn *turn = e->value;

	EACH_OF(session, e->state->sessions)
		if (same_session(&session->who, &turn->who))
			session->ended = str_or(turn->at, "");
}

static void session_changed(const struct entry *e)
{
	const struct turn *turn = e->value;
	struct session *session = state_session(e->state, &turn->who);

	if (!session)
		return;
	if (e->type == RECORD_SESSION_WROTE) {
		session->writer =
		        turn->who.agent && session->writer != WROTE_ITSELF ? WROTE_BY_SUBAGENT : WROTE_ITSELF;
	} else if (e->type == RECORD_SESSION_NOTED) {
		REMEMBER(e->s, session->turn_notes, str_or(turn->reason, ""), MOST / 4);
	} else if (e->type == RECORD_TURN_ENDED) {
		if (turn->tree) {
			session->turn_effects = session->turn_notes = (strs){ 0 };
			memset(&session->turn_losses, 0, sizeof(session->turn_losses));
		}
		session->last_complete_tree = str_or(turn->complete_tree, session->last_complete_tree);
		session->sent_back = false;
		session->told_policy = str_or(turn->told_policy, session->told_policy);
		session->last_tree = str_or(turn->tree, session->last_tree);
		session->model = str_or(turn->model, session->model);
		session->effort = str_or(turn->effort, session->effort);
	} else {
		session->send_backs++;
		session->sent_back = true;
		REMEMBER(e->s, session->sent_back_for, str_or(turn->content, ""), MOST_SEND_BACKS);
		EACH_OF(caveat, turn->caveats)
			REMEMBER(e->s, session->sent_back_for, caveat, MOST_SEND_BACKS);
	}
	session->tokens = turn->tokens ? turn->tokens : session->tokens;
}

static void agent_changed(const struct entry *e)
{
	const struct subagent *news = e->value;
	struct session *session =
	        state_session(e->state, &(struct actor){ news->who.host, news->who.session });
	struct subagent *agent = state_subagent(e->state, &news->who);
	bool stops = e->type == RECORD_AGENT_STOPPED;

	if (!session || !news->who.agent)
		return;
	if (!agent) {
		agent = COPY(e->s, (struct subagent){ { .agent = news->who.agent, news->who.worktree },
		                                      .at = stops ? NULL : news->at,
		                                      stops ? NULL : news->tree });
		REMEMBER(e->s, session->agents, agent, MOST);
	}
	*agent = (struct subagent){ agent->who,
		                    str_or(news->type, agent->type),
		                    str_or(news->model, agent->model),
		                    str_or(news->effort, agent->effort),
		                    str_or(news->hand_off, agent->hand_off),
		                    str_or(news->result, agent->result),
		                    str_or(news->outcome, agent->outcome),
		                    news->tokens ? news->tokens : agent->tokens,
		                    agent->at,
		                    agent->tree,
		                    stops ? news->at : NULL,
		                    stops ? news->tree : NULL };
}

static void policy_seen(const struct entry *e)
{
	struct seen_policy *seen = e->value;
	struct session *session = state_session(e->state, &seen->who);

	*seen = (struct seen_policy){ seen->who, seen->digest, .where = e->where };
	REMOVE(e->state->policies, state_policy(e->state, seen->who.worktree));
	REMEMBER(e->s, e->state->policies, seen, MOST);
	if (session)
		session->saw_policy = true;
}

static void ask_changed(const struct entry *e)
{
	struct ask *news = e->value, *ask = FIND(each, e->state->asks, str_eq(each->id, news->id));

	if (e->type == RECORD_ASK_MADE)
		REMEMBER(e->s, e->state->asks, news, MOST / 2);
	else if (e->type == RECORD_ASK_USED)
		REMOVE(e->state->asks, ask);
	else if (ask)
		ask->granted = true;
}

static void loss_changed(const struct entry *e)
{
	struct loss *loss = e->value;
	struct session *own = e->type == RECORD_WORK_LOST ? state_session(e->state, &loss->who) : NULL;

	EACH_OF(session, e->state->sessions)
		REMOVE(session->turn_losses,
		       FIND(each, session->turn_losses, str_eq(each->point, loss->point)));
	if (own)
		REMEMBER(e->s, own->turn_losses, loss, MOST / 4);
}

static void accepted(const struct entry *e)
{
	struct acceptance *acceptance = e->value;

	*acceptance =
	        (struct acceptance){ acceptance->who, acceptance->tree, .at = acceptance->at, e->where };
	REMOVE(e->state->acceptances, state_acceptance(e->state, acceptance->who.worktree));
	REMEMBER(e->s, e->state->acceptances, acceptance, MOST);
}

static void ledger_adopted(const struct entry *e)
{
	struct adoption *adoption = e->value;

	e->state->legacy &= adoption->from != NULL;
	REMOVE(e->state->adoptions, state_adoption(e->state, adoption->from));
	PUSH(e->s, e->state->adoptions, adoption);
}

/* A record that was lost may have been the failure that cancelled an earlier pass. */
static void ledger_repaired(const struct entry *e)
{
	const struct repair_note *note = e->value;

	for (size_t i = e->state->histories.len; i--;) {
		struct check_history *history = e->state->histories.at[i];

		history->steps_passed = 0;
		if (history->pass.known && history->pass.value < note->sound_from)
			REMOVE(e->state->histories, history);
	}
}

static void result_lost(const struct entry *e)
{
	struct lost_result *lost = e->value;

	lost->worktree = str_or(lost->worktree, "");
	for (size_t i = e->state->histories.len; i--;) {
		struct check_history *history = e->state->histories.at[i];

		if (lost->kind &&
		    !(str_eq(history->kind, lost->kind) && str_eq(history->worktree, lost->worktree)))
			continue;
		history->steps_passed = 0;
		if (history->pass.known)
			REMOVE(e->state->histories, history);
	}
	REMOVE(e->state->lost, state_lost_result(e->state, lost->kind, lost->worktree));
	REMEMBER(e->s, e->state->lost, lost, MOST_HISTORIES);
}

static const struct {
	uint64_t types;
	void (*fold)(const struct entry *e);
} folders[] = {
	{ IN(ACTION_BEGUN), action_begun },
	{ IN(ACTION_BOUND) | IN(ACTION_ENDED) | IN(ACTION_RECONCILED) | IN(ACTION_PROBED) |
	          IN(ACTION_ADOPTED) | IN(ACTION_STARTED) | IN(ACTION_AGAIN),
	  action_changed },
	{ IN(CLAIM_PUBLISHED), claim_published },
	{ IN(CALL_BEGUN) | IN(CALL_ENDED), call_changed },
	{ IN(CHECK_RUN), check_ran },
	{ IN(ASK_MADE) | IN(ASK_GRANTED) | IN(ASK_USED), ask_changed },
	{ IN(SESSION_STARTED), session_started },
	{ IN(SESSION_WROTE) | IN(SESSION_NOTED) | IN(TURN_ENDED) | IN(SENT_BACK), session_changed },
	{ IN(SESSION_ENDED), session_ended },
	{ IN(AGENT_STARTED) | IN(AGENT_STOPPED), agent_changed },
	{ IN(POLICY_SEEN), policy_seen },
	{ IN(WORK_LOST) | IN(WORK_RESTORED), loss_changed },
	{ IN(ACCEPTED), accepted },
	{ IN(LEDGER_ADOPTED), ledger_adopted },
	{ IN(LEDGER_REPAIRED), ledger_repaired },
	{ IN(RESULT_LOST), result_lost },
};

static struct ledger_state read_state(scope *memory, const json_t *saved)
{
	return *(struct ledger_state *)model_read(memory, &ledger_state_layout,
	                                          js_hold(memory, (json_t *)saved));
}

struct fold *fold_new(scope *s, const json_t *saved)
{
	struct fold *fold =
	        COPY(s, (struct fold){ NEW(s, struct ledger_state), scope_within(s), scope_within(s) });

	*fold->state = read_state(fold->memory, saved);
	return fold;
}

void fold_line(scope *s, struct fold *fold, const char *line, size_t len, int64_t where)
{
	const json_t *record = record_parse(s, line, len);
	enum record_type type = record_type_named(js_str(record, "type"));

	if (!type || js_int(record, "v") > LEDGER_VERSION)
		return;
	const json_t *data = js_hold(fold->memory, record_data(s, record));

	EACH_ROW(row, folders)
		if (row->types >> type & 1)
			row->fold(&(struct entry){ fold->memory, fold->state, type,
			                           record_read(fold->memory, type, data), data, where });
	fold->waste += len;
}

void fold_compact(scope *s, struct fold *fold)
{
	scope *old = fold->memory;
	uint64_t before = scope_mark(fold->spare);

	if (fold->waste < MOST_WASTE + fold->kept)
		return;
	*fold->state =
	        read_state(fold->spare, model_write(s, &ledger_state_layout, fold->state, RECORD_NONE));
	*fold = (struct fold){ fold->state, fold->spare, old,
		               .kept = 512 * (scope_mark(fold->spare) - before) };
	scope_rewind(old, 0);
}
