#include "rules/outcome.h"

#include "kinds/kinds.h"

#define REWRITTEN "another hook rewrote the line, and hid its exit code"

bool call_end_is_final(const struct call_end *end)
{
	return end->result == BW_RESULT_EXITED || end->result == BW_RESULT_ENDED ||
	       end->result == BW_RESULT_NOT_RUN;
}

bool action_ended_well(const struct action *action, const struct call_end *end)
{
	return end->result == BW_RESULT_EXITED && !end->exit_code && !action->hidden_exit;
}

static const char *why_unknown(scope *s, const struct action *action, const struct call_end *end)
{
	if (end->result == BW_RESULT_EXITED && end->exit_code)
		return str_fmt(s, "the line ended with exit code %d", end->exit_code);
	if (end->result == BW_RESULT_EXITED)
		return action->detached ? "it was sent to the background" : "the line hid its exit code";
	return end->rewritten
	               ? REWRITTEN
	               : str_or(end->detail, end->result == BW_RESULT_RUNNING ? "it goes on in the background"
	                                                                      : "the host gave no exit code");
}

struct action_update action_outcome(scope *s, const struct action *action, const struct call_end *end,
                                    bool no_program)
{
	struct action_update update = action_update_of(action, BW_OUTCOME_FAILED, NULL);
	bool exited = end->result == BW_RESULT_EXITED;

	if (action_ended_well(action, end) && action_needs_probe(s, action))
		update =
		        action_update_of(action, BW_OUTCOME_UNKNOWN, "it ended well, but may only be queued");
	else if (action_ended_well(action, end))
		update.outcome = BW_OUTCOME_SUCCESS;
	else if (end->result == BW_RESULT_NOT_RUN)
		update.detail = "it was refused before it ran";
	else if (call_end_is_final(end) && action->impossible)
		update.detail = action->impossible;
	else if (exited && end->exit_code == 127 && no_program)
		update.detail = "its program does not exist";
	else
		update = action_update_of(action, BW_OUTCOME_UNKNOWN, why_unknown(s, action, end));
	update.awaiting =
	        update.outcome == BW_OUTCOME_UNKNOWN && (!call_end_is_final(end) || action->detached);
	update.exit_code = (struct maybe){ exited, end->exit_code };
	return update;
}

/* A probe or a person may have settled it meanwhile, but a late success still has to be known. */
enum record_type outcome_record(const struct action *action, const struct action_update *outcome,
                                const struct call_end *end)
{
	if (outcome->outcome == BW_OUTCOME_SUCCESS)
		return action->status == BW_OUTCOME_SUCCESS ? RECORD_NONE : RECORD_ACTION_ENDED;
	if (action_may_be_running(action) && (call_end_is_final(end) || !action->awaiting))
		return RECORD_ACTION_ENDED;
	return outcome->outcome == BW_OUTCOME_FAILED && action_is_open(action) ? RECORD_ACTION_RECONCILED
	                                                                       : RECORD_NONE;
}

/* Failures in the output need no exit code to be believed, only files that held still. */
static bool shows_failures(struct check_run *run)
{
	bool hidden = run->excluded == EXCLUDED_EXIT_CODE || run->excluded == EXCLUDED_NESTED;

	if (!run->tests || !run->tests->failed || (run->excluded && !hidden) || !run->selection.dir)
		return false;
	if (!run->before.tree && run->undisturbed)
		run->before = run->after;
	return run->before.tree;
}

static void exclude(struct check_run *run, enum exclusion why, const char *advice)
{
	run->excluded = why;
	run->advice = advice;
}

void run_take_outcome(scope *s, struct check_run *run, const struct call_end *end)
{
	run->exit_code = (struct maybe){ end->result == BW_RESULT_EXITED, end->exit_code };
	if (run->exit_code.known && shows_failures(run)) {
		exclude(run, EXCLUDED_NOT, NULL);
	} else if (run->excluded) {
		/* The first reason stands. */
	} else if (!run->exit_code.known) {
		exclude(run, EXCLUDED_INTERRUPTED,
		        end->rewritten ? REWRITTEN : "it was stopped before its end");
	} else if (end->exit_code && !run->blamed) {
		exclude(run, EXCLUDED_COMPANIONS,
		        str_fmt(s, "the line failed, and another of its commands may be the cause. Run `%s`",
		                run->rerun));
	} else if (run->tests && !run->tests->passed && !run->tests->failed) {
		exclude(run, EXCLUDED_NO_TESTS,
		        run->tests->skipped ? "it skipped all of its tests" : "it ran no tests");
	} else if (run->wrapped && !run->before.tree) {
		exclude(run, EXCLUDED_UNWATCHED, "the shell did not start it through bw's watcher");
	}
	run->discounted = run->excluded;
	run->blamed = run->undisturbed = false;
}
