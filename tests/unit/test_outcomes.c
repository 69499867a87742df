/* What the end of a call makes of an action and a run, and that the model survives being stored. */
#include "lines.h"
#include "model/state.h"
#include "rules/outcome.h"

#include <stdlib.h>

static json_t *parsed(scope *s, const char *json)
{
	return js_parse(s, with_double_quotes(s, json), strlen(json), 0, NULL);
}

/* "running", "ended", "refused", "silent" or an exit code. */
static struct call_end end_named(const char *name)
{
	if (*name >= '0' && *name <= '9')
		return (struct call_end){ BW_RESULT_EXITED, (int)strtol(name, NULL, 10) };
	return (struct call_end){ str_starts(name, "running")   ? BW_RESULT_RUNNING
		                  : str_starts(name, "ended")   ? BW_RESULT_ENDED
		                  : str_starts(name, "refused") ? BW_RESULT_NOT_RUN
		                                                : BW_RESULT_UNKNOWN };
}

/* Given the end, then the action as it stands. Gives the record, and the action after it. */
static const char *action_after(scope *s, const char *given)
{
	struct call_end end = end_named(given);
	struct action *action = model_read(s, &action_layout, parsed(s, strchr(given, '{')));
	struct action_update outcome = action_outcome(s, action, &end, action->missing_program);
	enum record_type type = outcome_record(action, &outcome, &end);

	action_apply(action, type, &outcome);
	return str_fmt(s, "%s: %s%s", str_or(record_type_name(type), "no record"),
	               outcome_names[action->status], action->awaiting ? ", awaited" : "");
}

static const struct row actions[] = {
	{ "0 {'status':'pending'}", "action.ended: success" },
	{ "1 {'status':'pending'}", "action.ended: unknown" },
	{ "0 {'status':'pending','hiddenExit':true}", "action.ended: unknown" },
	{ "0 {'status':'pending','hiddenExit':true,'detached':true}", "action.ended: unknown, awaited" },
	{ "127 {'status':'pending'}", "action.ended: unknown" },
	{ "127 {'status':'pending','program':'x'}", "action.ended: failed" },
	{ "1 {'status':'pending','impossible':'no remote'}", "action.ended: failed" },
	{ "running {'status':'pending','impossible':'no remote'}", "action.ended: unknown, awaited" },
	{ "refused {'status':'pending'}", "action.ended: failed" },
	{ "ended {'status':'pending'}", "action.ended: unknown" },
	{ "silent {'status':'unknown','awaiting':true}", "no record: unknown, awaited" },
	{ "ended {'status':'unknown','awaiting':true}", "action.ended: unknown" },
	{ "refused {'status':'unknown'}", "action.reconciled: failed" },
	{ "0 {'status':'failed'}", "action.ended: success" },
	{ "1 {'status':'success'}", "no record: success" },
	{ "refused {'status':'success'}", "no record: success" },
	{ "1 {'status':'a word of a later release'}", "no record: unknown" },
};

static const char *run_after(scope *s, const char *given)
{
	struct call_end end = end_named(given);
	struct check_run *run = model_read(s, &check_run_layout, parsed(s, strchr(given, '{')));

	run_take_outcome(s, run, &end);
	return run->discounted ? exclusion_names[run->excluded]
	                       : str_fmt(s, "exit %d", (int)run->exit_code.value);
}

static const struct row runs[] = {
	{ "0 {}", "exit 0" },
	{ "2 {'blamed':true}", "exit 2" },
	{ "2 {'rerun':'t'}", "companions" },
	{ "ended {'blamed':true}", "interrupted" },
	{ "0 {'excluded':'exit-code'}", "exit-code" },
	{ "0 {'excluded':'a word of a later release'}", "other" },
};

/* Given a record's type and data. Gives the data as it is written again. */
static const char *rewritten(scope *s, const char *given)
{
	enum record_type type = record_type_named(str_part(s, given, strcspn(given, " ")));

	return single_quoted(
	        s, js_dump(s, record_write(s, type, record_read(s, type, parsed(s, strchr(given, '{'))))));
}

static const struct row records[] = {
	{ "action.probed {'id':'a','detail':'d','unknown':1}", "{'id':'a','detail':'d'}" },
	{ "action.again {'id':'a','effects':[{'slot':'s','value':'v','guessed':false}]}",
	  "{'id':'a','effects':[{'slot':'s','value':'v'}]}" },
	{ "action.ended {'id':'a','outcome':'failed','exitCode':0}",
	  "{'id':'a','detail':null,'effects':[],'outcome':'failed','exitCode':0}" },
	{ "action.ended {'id':7,'outcome':true,'exitCode':'0'}",
	  "{'detail':null,'effects':[],'outcome':'pending','exitCode':null}" },
	{ "session.wrote {'host':'h','worktree':'','at':'then'}", "{'host':'h','session':null}" },
	{ "ask.granted {'id':'a','granted':true}", "{'id':'a'}" },
};

int main(void)
{
	return RUN_ROWS(actions, action_after) + RUN_ROWS(runs, run_after) + RUN_ROWS(records, rewritten) > 0;
}
