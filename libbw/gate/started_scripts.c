/* The side effects in the project's scripts that a line starts. Nothing is run to find them. */
#include "base/path.h"
#include "gate/tool_call.h"

/* The watcher stands behind this reading, so what lies past its bounds is no reason to ask. */
enum { MOST_STARTERS = 32 };

static bool is_sure_action(const struct step *step)
{
	return step->actions.len && !step->place.conditional && step->actions.at->dir;
}

/* Of a script's commands, only these matter to the line: its side effects, and what changes their targets. */
static struct step *as_step_of_line(scope *s, const struct step *step, const struct step *starter)
{
	struct step kept = { step->node,
		             step->place,
		             step->words,
		             step->program,
		             step->variables,
		             step->git_config,
		             step->typed_in,
		             .nested = true,
		             step->parent,
		             step->script,
		             .elsewhere = step->elsewhere,
		             .changes = step->changes,
		             .switches_to = step->switches_to };

	if (is_sure_action(step))
		memcpy(&kept.actions, &step->actions, sizeof(kept.actions));
	kept.always_changes = step->place.conditional ? 0 : step->always_changes;
	kept.starter = starter;
	return COPY(s, kept);
}

void call_add_script_steps(struct gate *g, struct tool_call *c, const struct policy *policy)
{
	scope *s = g->s;
	struct line line = c->line;
	size_t starters = 0;

	memset(&c->line.steps, 0, sizeof(c->line.steps));
	EACH_OF(step, line.steps) {
		struct step own = *step;
		struct line started = { 0 };

		/* A condition on the line itself is no reason to look away. */
		own.place.conditional = false;
		if (step->may_write && step->place.dir && !step->opaque && ++starters <= MOST_STARTERS)
			started = line_started_by(s, policy, &own, call_dir(g, step->place.dir),
			                          &files_on_disk);
		PUSH(s, c->line.steps, step);
		if (!FIND(each, started.steps, is_sure_action(each)))
			continue;
		step->changes &= ~(unsigned)CHANGES_UNSEEN;
		EACH_OF(each, started.steps)
			if (is_sure_action(each) || (each->changes && !each->starts_scripts))
				PUSH(s, c->line.steps, as_step_of_line(s, each, step));
	}
}

const char *step_origin(scope *s, const struct step *step, const char *root)
{
	const struct script *script = step->script;
	const char *source =
	        step->node && step->node->source
	                ? strstr(script->text, str_part(s, step->node->source, step->node->source_len))
	                : NULL;
	int line = script->line;

	/* The lines of a package's script are all on one line of its file. */
	for (const char *at = script->text; source && at < source && !str_ends(script->file, ".json"); at++)
		line += *at == '\n';
	return str_fmt(s, "%s, line %d", str_or(path_inside(path_clean(s, script->file), root), script->file),
	               line);
}
