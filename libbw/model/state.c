#include "model/state.h"

#include "model/point.h"

static const struct layout seen_policy_layout =
        LAYOUT(seen_policy, FIELD_AS(PART, seen_policy, who, "", .of = &actor_layout),
               FIELD(seen_policy, digest, "digest"), FIELD(seen_policy, document, "policy"),
               FIELD(seen_policy, where, "where", DERIVED));
static const struct layout acceptance_layout =
        LAYOUT(acceptance, FIELD_AS(PART, acceptance, who, "", .of = &actor_layout),
               FIELD(acceptance, tree, "tree"), FIELD(acceptance, texts, "accepted"),
               FIELD(acceptance, at, "at", DERIVED), FIELD(acceptance, where, "where", DERIVED));
static const struct layout adoption_layout =
        LAYOUT(adoption, FIELD(adoption, from, "from"), FIELD(adoption, size, "size"));
static const struct layout repair_note_layout =
        LAYOUT(repair_note, FIELD(repair_note, sound_from, "soundFromByte"));
static const struct layout lost_result_layout =
        LAYOUT(lost_result, FIELD(lost_result, kind, "kind"), FIELD(lost_result, worktree, "worktree"));

const struct layout ledger_state_layout =
        LAYOUT(ledger_state, FIELD_AS(LIST, ledger_state, actions, "actions", ALWAYS, &action_layout),
               FIELD_AS(LIST, ledger_state, calls, "calls", .of = &open_call_layout),
               FIELD_AS(LIST, ledger_state, histories, "histories", .of = &check_history_layout),
               FIELD_AS(LIST, ledger_state, sessions, "sessions", .of = &session_layout),
               FIELD_AS(LIST, ledger_state, policies, "policies", .of = &seen_policy_layout),
               FIELD_AS(LIST, ledger_state, asks, "asks", .of = &ask_layout),
               FIELD_AS(LIST, ledger_state, acceptances, "acceptances", .of = &acceptance_layout),
               FIELD_AS(LIST, ledger_state, adoptions, "adoptions", .of = &adoption_layout),
               FIELD_AS(LIST, ledger_state, claims, "claims", .of = &claim_layout),
               FIELD_AS(LIST, ledger_state, lost, "lostResults", .of = &lost_result_layout),
               FIELD(ledger_state, legacy, "legacy"));

static const struct {
	const char *name;
	const struct layout *layout;
} records[RECORD_TYPES] = {
	[RECORD_ACTION_BEGUN] = { "action.begun", &action_layout },
	[RECORD_ACTION_BOUND] = { "action.bound", &action_update_layout },
	[RECORD_ACTION_STARTED] = { "action.started", &action_update_layout },
	[RECORD_ACTION_ENDED] = { "action.ended", &action_update_layout },
	[RECORD_ACTION_RECONCILED] = { "action.reconciled", &action_update_layout },
	[RECORD_ACTION_PROBED] = { "action.probed", &action_update_layout },
	[RECORD_ACTION_AGAIN] = { "action.again", &action_update_layout },
	[RECORD_ACTION_ADOPTED] = { "action.adopted", &action_update_layout },
	[RECORD_CLAIM_PUBLISHED] = { "claim.published", &claim_layout },
	[RECORD_CALL_BEGUN] = { "call.begun", &open_call_layout },
	[RECORD_CALL_ENDED] = { "tool.consumed", &open_call_layout },
	[RECORD_CALL_REFUSED] = { "tool.gated", &refusal_layout },
	[RECORD_CHECK_RUN] = { "evidence.recorded", &check_run_layout },
	[RECORD_RESULT_LOST] = { "evidence.lost", &lost_result_layout },
	[RECORD_ASK_MADE] = { "ask.made", &ask_layout },
	[RECORD_ASK_GRANTED] = { "ask.granted", &ask_layout },
	[RECORD_ASK_USED] = { "ask.used", &ask_layout },
	[RECORD_SESSION_STARTED] = { "session.started", &session_layout },
	[RECORD_SESSION_WROTE] = { "session.wrote", &turn_layout },
	[RECORD_SESSION_NOTED] = { "session.noted", &turn_layout },
	[RECORD_SESSION_ENDED] = { "session.ended", &turn_layout },
	[RECORD_TURN_ENDED] = { "turn.ended", &turn_layout },
	[RECORD_SENT_BACK] = { "completion.blocked", &turn_layout },
	[RECORD_AGENT_STARTED] = { "agent.started", &subagent_layout },
	[RECORD_AGENT_STOPPED] = { "agent.stopped", &subagent_layout },
	[RECORD_POLICY_SEEN] = { "policy.seen", &seen_policy_layout },
	[RECORD_WORK_LOST] = { "work.lost", &loss_layout },
	[RECORD_WORK_RESTORED] = { "work.restored", &loss_layout },
	[RECORD_ACCEPTED] = { "evidence.accepted", &acceptance_layout },
	[RECORD_LEDGER_ADOPTED] = { "ledger.adopted", &adoption_layout },
	[RECORD_LEDGER_REPAIRED] = { "ledger.repaired", &repair_note_layout },
};

enum record_type record_type_named(const char *name)
{
	EACH_ROW(row, records)
		if (str_eq(row->name, name))
			return (enum record_type)(row - records);
	return RECORD_NONE;
}

const char *record_type_name(enum record_type type)
{
	return records[type].name;
}

void *record_read(scope *s, enum record_type type, const json_t *data)
{
	void *value = model_read(s, records[type].layout, data);
	struct action_update *update = records[type].layout == &action_update_layout ? value : NULL;

	/* The Node tool had only these words to say that an action may still be running. */
	if (update && js_says(data, "detail", "no result was recorded"))
		update->awaiting = true;
	/* An outcome that we do not know changes nothing. */
	if ((type == RECORD_ACTION_ENDED || type == RECORD_ACTION_RECONCILED) && update &&
	    !js_says(data, "outcome", outcome_names[update->outcome]))
		update->outcome = BW_OUTCOME_PENDING;
	return value;
}

json_t *record_write(scope *s, enum record_type type, const void *value)
{
	return model_write(s, records[type].layout, value, type);
}

struct action *state_action(const struct ledger_state *state, const char *id)
{
	return FIND(action, state->actions, str_eq(action->id, id));
}

struct open_call *state_call(const struct ledger_state *state, const char *key, const char *worktree)
{
	return FIND(call, state->calls,
	            key && str_eq(call->key, key) && str_eq(call->who.worktree, worktree));
}

struct session *state_session(const struct ledger_state *state, const struct actor *who)
{
	EACH_OF(session, state->sessions)
		if (same_session(&session->who, who) &&
		    (!who->worktree || str_eq(session->who.worktree, who->worktree)))
			return session;
	return NULL;
}

struct subagent *state_subagent(const struct ledger_state *state, const struct actor *who)
{
	const struct session *session = state_session(state, &(struct actor){ who->host, who->session });

	return session ? FIND(agent, session->agents, str_eq(agent->who.agent, who->agent)) : NULL;
}

struct seen_policy *state_policy(const struct ledger_state *state, const char *worktree)
{
	return FIND(seen, state->policies, str_eq(seen->who.worktree, worktree));
}

struct acceptance *state_acceptance(const struct ledger_state *state, const char *worktree)
{
	return FIND(acceptance, state->acceptances, str_eq(acceptance->who.worktree, worktree));
}

struct lost_result *state_lost_result(const struct ledger_state *state, const char *kind,
                                      const char *worktree)
{
	return FIND(lost, state->lost, str_eq(lost->kind, kind) && str_eq(lost->worktree, worktree));
}

struct adoption *state_adoption(const struct ledger_state *state, const char *worktree)
{
	return FIND(adoption, state->adoptions, str_eq(adoption->from, worktree));
}
