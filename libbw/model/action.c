#include "model/action.h"

#include "base/canonical.h"

const char *const outcome_names[] = { "unknown", "pending", "failed", "success", NULL };

static const struct layout effect_layout =
        LAYOUT(effect, FIELD(effect, slot, "slot"), FIELD(effect, value, "value"),
               FIELD(effect, within, "within"), FIELD(effect, guessed, "guessed"));

const struct layout claim_layout = LAYOUT(claim, FIELD(claim, remote, "remote"), FIELD(claim, key, "key"),
                                          FIELD(claim, commit, "commit"), FIELD(claim, foreign, "foreign"),
                                          FIELD(claim, overrules, "overrules"),
                                          FIELD_AS(ENUM, claim, outcome, "outcome", 0, outcome_names));

const struct layout action_layout = LAYOUT(
        action, FIELD_AS(PART, action, who, "", .of = &actor_layout), FIELD(action, id, "id"),
        FIELD(action, kind, "kind"), FIELD(action, key, "key"), FIELD(action, policy_digest, "policyDigest"),
        FIELD(action, call, "call"), FIELD(action, tool_use_id, "toolUseId", ALWAYS),
        FIELD(action, cwd, "cwd"), FIELD(action, transcript, "transcriptPath", ALWAYS),
        FIELD(action, command, "command"), FIELD(action, description, "description"),
        FIELD(action, argv, "argv", ALWAYS), FIELD(action, stated, "target", ALWAYS),
        FIELD(action, location, "location"), FIELD(action, dir, "dir"), FIELD(action, head, "head", ALWAYS),
        FIELD(action, branch, "branch", ALWAYS),
        FIELD_AS(LIST, action, effects, "effects", ALWAYS, &effect_layout),
        FIELD(action, expect, "expect", ALWAYS), FIELD(action, unresolved, "unresolved"),
        FIELD(action, impossible, "impossible"), FIELD(action, missing_program, "program"),
        FIELD(action, follows, "follows"), FIELD_AS(LEVEL, action, binding, "rebind", .level = BIND_AGAIN),
        FIELD_AS(LEVEL, action, binding, "late", .level = BIND_LATE),
        FIELD_AS(LEVEL, action, binding, "blurred", .level = BIND_OBSCURED),
        FIELD(action, rebranched, "rebranched"), FIELD(action, minor, "minor"),
        FIELD(action, hidden_exit, "hiddenExit"), FIELD(action, detached, "detached"),
        FIELD(action, background, "background"), FIELD(action, begun_at, "begunAt"),
        FIELD(action, variables, "variables"), FIELD(action, after_check, "afterCheck"),
        FIELD(action, edited_after, "editedAfter"), FIELD(action, proof_deferred, "proofDeferred"),
        FIELD_AS(ONE, action, claim, "claim", .of = &claim_layout),
        FIELD(action, started_by, "startedBy", DERIVED), FIELD(action, seen_ending, "seenEnding", DERIVED),
        FIELD(action, at, "at", DERIVED), FIELD(action, detail, "detail", DERIVED),
        FIELD_AS(ENUM, action, status, "status", DERIVED, outcome_names),
        FIELD(action, awaiting, "awaiting", DERIVED), FIELD(action, bound, "bound", DERIVED));

#define WITH_OUTCOME (IN(ACTION_ENDED) | IN(ACTION_RECONCILED))

const struct layout action_update_layout =
        LAYOUT(action_update, FIELD(action_update, id, "id"),
               FIELD(action_update, detail, "detail", WITH_OUTCOME), FIELD(action_update, method, "method"),
               FIELD(action_update, impossible, "impossible", IN(ACTION_BOUND)),
               FIELD(action_update, location, "location"), FIELD(action_update, description, "description"),
               FIELD_AS(LIST, action_update, effects, "effects",
                        ALWAYS & ~IN(ACTION_PROBED) & ~IN(ACTION_STARTED), &effect_layout),
               FIELD(action_update, stated, "target"),
               FIELD(action_update, expect, "expect", IN(ACTION_BOUND) | IN(ACTION_ADOPTED)),
               FIELD_AS(ENUM, action_update, outcome, "outcome", WITH_OUTCOME, outcome_names),
               FIELD(action_update, exit_code, "exitCode", IN(ACTION_ENDED)),
               FIELD(action_update, awaiting, "awaitingCompletion"), FIELD(action_update, pid, "pid"),
               FIELD_AS(ONE, action_update, claim, "claim", .of = &claim_layout));

struct action *action_begin(struct action *begun)
{
	begun->status = BW_OUTCOME_PENDING;
	begun->at = str_or(begun->begun_at, begun->at);
	return begun;
}

void action_apply(struct action *action, enum record_type type, const struct action_update *update)
{
	bool counts = type == RECORD_ACTION_RECONCILED ||
	              (type == RECORD_ACTION_ENDED &&
	               (action_may_be_running(action) || update->outcome == BW_OUTCOME_SUCCESS));

	if (type == RECORD_ACTION_BOUND || type == RECORD_ACTION_ADOPTED) {
		if (!update->effects.len && !update->impossible && type == RECORD_ACTION_BOUND)
			return;
		action->effects = update->effects;
		action->expect = update->expect;
		action->impossible = update->impossible;
		action->stated = update->stated ? update->stated : action->stated;
		action->location = str_or(update->location, action->location);
		action->description = str_or(update->description, action->description);
		action->bound = true;
	} else if (type == RECORD_ACTION_STARTED) {
		action->started_by = update->pid;
	} else if (type == RECORD_ACTION_PROBED) {
		action->detail = update->detail;
	} else if (counts && update->outcome != BW_OUTCOME_PENDING) {
		action->status = update->outcome;
		action->effects = update->effects.len ? update->effects : action->effects;
		action->detail = update->detail;
		action->awaiting = update->awaiting;
		action->seen_ending |= str_eq(update->method, BY_WATCHER);
	}
}

struct action_update action_update_of(const struct action *action, bw_outcome outcome, const char *detail)
{
	return (struct action_update){ action->id, detail, .effects = action->effects, .outcome = outcome };
}

bool action_is_open(const struct action *action)
{
	return action->status == BW_OUTCOME_PENDING || action->status == BW_OUTCOME_UNKNOWN;
}

bool action_may_be_running(const struct action *action)
{
	return action->status == BW_OUTCOME_PENDING || action->awaiting;
}

bool action_is_unbound(const struct action *action)
{
	return action->binding >= BIND_LATE && !action->bound;
}

const char *effects_digest(scope *s, effect_list effects)
{
	json_t *list = js_array(s);

	EACH_OF(effect, effects)
		js_add(s, list, model_write(s, &effect_layout, effect, RECORD_NONE));
	return canonical_digest(s, list);
}
