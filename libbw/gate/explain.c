/* The reading of a line, as bw_verdict_json() gives it. */
#include "gate/reading.h"

static json_t *explain_step(scope *s, const call *c, size_t index)
{
	const struct step *step = c->line.steps.at[index];
	const char *role = step_writes(step) ? "other" : "read-only", *note = NULL;
	facts known = c->steps[index];
	strs kinds = { 0 };
	bool ruled = step->opaque;

	EACH(trial, c->trials)
		if (trial->step == index) {
			role = "check";
			PUSH(s, kinds, trial->check->kind);
			note = trial->exclusion.name
			               ? str_fmt(s, "it does not count, because %s", trial->exclusion.advice)
			               : "it counts if the line exits 0";
		}
	role = step->opaque ? "opaque" : role;
	for (size_t fact = 0; fact < FACTS; fact++) {
		known.why[fact] = str_or(known.why[fact], step->opaque ? c->whole.why[fact] : NULL);
		EACH(deed, c->deeds)
			known.why[fact] =
			        str_or(known.why[fact], deed->step == index ? deed->known.why[fact] : NULL);
		ruled |= known.why[fact] != NULL;
	}
	EACH(action, step->actions) {
		role = "action";
		PUSH(s, kinds, action->kind);
	}
	struct ruling ruling = ruled ? decide(&known) : (struct ruling){ BW_ALLOW, NULL, note };

	return js_object(s, "command:s dir:s role:s kinds:l decision:s rule:s note:s", step_text(s, step),
	                 step->actions.len ? step->actions.at->dir : step->place.dir, role, &kinds,
	                 policy_decision_name(ruling.decision), ruling.rule, ruling.why);
}

json_t *call_explain(struct gate *g, const call *c)
{
	scope *s = g->s;
	strs actions = { 0 }, checks = { 0 }, advice = { 0 };
	json_t *commands = js_array(s);

	EACH(deed, c->deeds)
		PUSH(s, actions, deed->action->kind);
	EACH(trial, c->trials)
		if (trial->exclusion.name)
			PUSH(s, advice,
			     str_fmt(s, "%s does not count, because %s", trial->check->kind,
			             trial->exclusion.advice));
		else
			PUSH(s, checks, trial->check->kind);
	for (size_t i = 0; i < c->line.steps.len; i++)
		js_add(s, commands, explain_step(s, c, i));
	return js_object(s, "decision:s reasons:l actions:l checks:l opaque:b advice:l commands:o",
	                 policy_decision_name(g->decision), &g->reasons, &actions, &checks,
	                 c->line.opaque != NULL, &advice, commands);
}
