/* The reading of a line, as bw_verdict_json() gives it. */
#include "gate/prelude.h"
#include "gate/tool_call.h"

static json_t *explain_step(scope *s, const struct tool_call *c, size_t index)
{
	const struct step *step = c->line.steps.at[index];
	const char *role = step_writes(step) ? "other" : "read-only", *note = NULL;
	facts known = { 0 };
	strs kinds = { 0 };

	EACH(run, c->runs)
		if (run->step == index) {
			role = "check";
			PUSH(s, kinds, run->kind);
			note = run->excluded
			               ? str_fmt(s, "it does not count, because %s", run_advice(s, c, run))
			               : "it counts if the line exits 0";
		}
	role = step->actions.len ? "action" : step->opaque ? "opaque" : role;
	EACH(action, step->actions)
		PUSH(s, kinds, action->kind);
	if (c->steps[index].len)
		PUSH(s, known, *deciding_fact(c->steps[index]));
	if (step->opaque)
		PUSH(s, known, *deciding_fact(c->whole));
	EACH(proposed, c->actions)
		if (proposed->step == index)
			PUSH(s, known, *deciding_fact(proposed->known));
	const struct fact *fact = known.len ? deciding_fact(known) : NULL;

	return js_object(s, "command:s dir:s role:s kinds:l decision:s rule:s note:s watched:B",
	                 step_text(s, step), step->actions.len ? step->actions.at->dir : step->place.dir,
	                 role, &kinds, policy_decision_name(fact ? fact_decision(fact) : BW_ALLOW),
	                 fact ? fact_rule_name(fact) : NULL, fact ? fact_sentence(s, c, fact) : note,
	                 step->checks.len && prelude_name_for(s, step));
}

json_t *call_explain(struct gate *g, const struct tool_call *c)
{
	scope *s = g->s;
	strs actions = { 0 }, checks = { 0 }, advice = { 0 };
	json_t *commands = js_array(s);

	EACH(proposed, c->actions)
		PUSH(s, actions, proposed->words->kind);
	EACH(run, c->runs)
		if (run->excluded)
			PUSH(s, advice,
			     str_fmt(s, "%s does not count, because %s", run->kind, run_advice(s, c, run)));
		else
			PUSH(s, checks, run->kind);
	for (size_t i = 0; i < c->line.steps.len; i++)
		js_add(s, commands, explain_step(s, c, i));
	return js_object(s, "decision:s reasons:l actions:l checks:l opaque:b advice:l commands:o",
	                 policy_decision_name(g->decision), &g->reasons, &actions, &checks,
	                 c->line.opaque != NULL, &advice, commands);
}
