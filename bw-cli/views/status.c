#include "views/status.h"

#include "command.h"
#include "views/effects.h"
#include "views/evidence.h"
#include "views/parts.h"
#include "views/review.h"

static bool has_no_policy(const json_t *status)
{
	return text_is(status, "policy.source", "default");
}

static void draw_place(const json_t *status)
{
	put(PLAIN, "On %s", member(status, "branch") ? text_at(status, "branch") : "a detached HEAD");
	if (member(status, "head"))
		say(FAINT, " at %.*s", SHORT(text_at(status, "head")));
	else
		say(FAINT, ", with no commits yet");
}

static void draw_problems(const json_t *status)
{
	static const char *const places[] = { "policy.error", "ledger.error", "warning",
		                              "completion.reason" };
	size_t shown = 0;

	for (size_t i = 0; i < COUNT(places); i++) {
		/* The reason repeats what the others say, so it is only for a fault that they do not name. */
		if (!member(status, places[i]) || (shown && i == COUNT(places) - 1))
			continue;
		if (!shown++)
			heading("Problems");
		say_lines(BAD, 2, text_at(status, places[i]));
	}
	if (true_at(status, "policy.vanished")) {
		end_line();
		say_lines(WARN, 0, BW_POLICY_PATH " has vanished. Its last required checks still apply.");
	}
}

static void draw_todo(const json_t *status)
{
	EACH_JSON(item, member(status, "todo")) {
		if (!item_at)
			heading("Needs you");
		put(PLAIN, "  ");
		put_mark(BAD);
		say(PLAIN, "%s", text_at(item, "text"));
	}
}

static void draw_checks(const json_t *status)
{
	if (!json_array_size(member(status, "completion.results")) && !true_at(status, "completion.ok"))
		return;
	heading("Checks");
	view_results(member(status, "completion"), 2);
}

static void draw_actions(const json_t *status)
{
	const json_t *actions = member(status, "openActions");

	heading("Side effects");
	EACH_JSON(action, actions)
		view_action(action);
	if (member(status, "ledger.error"))
		say(PLAIN, "  All are refused until the ledger is repaired.");
	else if (member(status, "policy.error"))
		say(PLAIN, "  All are refused until the policy is valid.");
	else if (!json_array_size(actions))
		say(PLAIN, "  None is open.");
}

static void draw_approvals(const json_t *status)
{
	EACH_JSON(approval, member(status, "approvals")) {
		bool granted = true_at(approval, "granted");

		if (!approval_at)
			heading("Approvals");
		put(PLAIN, "  ");
		put_mark(granted ? GOOD : WARN);
		put(STRONG, "%.*s  ", SHORT(text_at(approval, "id")));
		put(granted ? GOOD : WARN, "%s  ", granted ? "granted" : "waiting");
		say(PLAIN, "%s", text_at(approval, "command"));
		say_lines(FAINT, 6, granted ? "" : text_at(approval, "reason"));
	}
}

static void draw_session(const json_t *session)
{
	long long blocks = number_at(session, "blocks");

	if (!session)
		return;
	heading("Latest session");
	put(PLAIN, "  %s %.*s", text_at(session, "host"), SHORT(text_at(session, "id")));
	if (blocks)
		put(PLAIN, ", sent back %lld time%s", blocks, plural(blocks));
	say(FAINT, true_at(session, "watched") ? ", checks are watched" : ", checks are only read");
	EACH_JSON(entry, member(session, "evidence")) {
		long long runs = number_at(entry, "runs"), failing = number_at(entry, "failing");

		put(PLAIN, "  %s: %lld run%s", text_at(entry, "kind"), runs, plural(runs));
		if (failing)
			put(BAD, ", %lld failure%s in a row", failing, plural(failing));
		end_line();
	}
}

static bool draw_first_step(const json_t *status)
{
	if (member(status, "ledger.error"))
		say_step("bw repair", "rebuild the ledger, and keep the damaged file");
	else if (member(status, "policy.error"))
		say_step("bw policy", "after you have corrected " BW_POLICY_PATH);
	else if (true_at(status, "newerLedger"))
		say(PLAIN, "  Install a newer bw.");
	else if (has_no_policy(status))
		say_step("bw setup", "write a policy, and put the gate into your agents");
	else
		return false;
	return true;
}

static void draw_todo_steps(const json_t *todo)
{
	static const struct {
		const char *type, *purpose;
	} steps[] = {
		{ "caveat", "if that is right; if not, put it back" },
		{ "loss", "bring the work back" },
		{ "approval", "if you want it to run, once" },
		{ "policy", "if you want that policy" },
	};
	strs said = { 0 };

	EACH_ROW(step, steps) {
		EACH_JSON(item, todo) {
			if (!text_is(item, "type", step->type) || strs_has(&said, text_at(item, "run")))
				continue;
			say_step(text_at(item, "run"), step->purpose);
			PUSH(command_scope, said, text_at(item, "run"));
		}
	}
}

static void draw_steps(const json_t *status)
{
	bool idle = true_at(status, "completion.ok") && !json_array_size(member(status, "todo"));

	heading("Next");
	if (draw_first_step(status))
		idle = false;
	else
		view_evidence_steps(member(status, "completion"));
	if (json_array_size(member(status, "openActions"))) {
		say_step("bw reconcile --ask", "find out what happened; you settle the rest");
		idle = false;
	}
	draw_todo_steps(member(status, "todo"));
	if (json_array_size(member(status, "lost")))
		say_step("bw accept", "if you meant that work to go");
	if (!member(status, "session") && !member(status, "ledger.error") && !has_no_policy(status))
		say_step("bw doctor", "no agent has reported here yet; see that the gate is installed");
	else if (true_at(status, "unguarded") && !has_no_policy(status))
		say_step("bw install", "no coding agent has the gate here now");
	else if (idle)
		say(PLAIN, "  Nothing to do.");
}

void view_status(const json_t *status)
{
	draw_place(status);
	draw_problems(status);
	draw_todo(status);
	draw_checks(status);
	view_attestation(status);
	draw_actions(status);
	draw_approvals(status);
	draw_session(member(status, "session"));
	draw_steps(status);
}
