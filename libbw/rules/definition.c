/* A check's definition is what its command resolves to: the project's scripts, and its runner's settings. */
#include "base/path.h"
#include "rules/caveats.h"
#include "rules/line.h"

struct definition {
	VEC(const struct script *) scripts;
	const struct script *runner; /* One that runs a known runner, and fails if that does. */
	bool swallows;               /* One runs it, and does not. */
	bool works;                  /* One runs some program. */
};

static bool failure_is_lost(const struct step *step)
{
	enum sh_exit_masking masking = step->place.exit_masking;

	if (masking == SH_FOLLOWED || masking == SH_PIPED)
		return !strstr(step->script->text, masking == SH_PIPED ? "pipefail" : "set -e") &&
		       !strstr(step->script->text, "$?");
	return masking == SH_EXCUSED || masking == SH_NEGATED || masking == SH_DETACHED ||
	       (masking == SH_BYPASSED && !strstr(step->script->text, "if "));
}

static bool is_runner(const struct step *step, const char *kind)
{
	EACH(check, step->checks)
		if (str_eq(check->kind, kind) || !str_among(kind, BUILTIN_CHECKS))
			return !step->starts_scripts;
	return false;
}

static void add_started(scope *s, struct definition *found, const struct step *command, const char *kind,
                        const char *root, const struct file_source *files)
{
	const char *dir = command->place.dir ? path_clean(s, path_join(s, root, command->place.dir)) : NULL;
	struct line started = line_started_by(s, policy_default(s), command, dir, files);

	EACH_OF(step, started.steps) {
		if (!found->scripts.len || LAST(found->scripts) != step->script)
			PUSH(s, found->scripts, step->script);
		found->works |= step->may_write && !step->starts_scripts;
		if (is_runner(step, kind) && failure_is_lost(step))
			found->swallows = true;
		else if (is_runner(step, kind))
			found->runner = step->script;
	}
}

static struct definition definition_in(scope *s, const char *kind, const char *command, const char *root,
                                       const struct file_source *files)
{
	struct line line = line_read(s, policy_default(s), command, strlen(command), NULL, NULL);
	struct definition found = { 0 };

	EACH_OF(step, line.steps)
		add_started(s, &found, step, kind, root, files);
	return found;
}

static void add_differing(scope *s, strs *files, const struct project_change *change,
                          const struct definition *one, const struct definition *other)
{
	EACH_OF(script, one->scripts) {
		const char *path = path_inside(path_clean(s, script->file), change->root);

		if (strs_has(&change->changed, path) &&
		    !FIND(twin, other->scripts, str_eq(twin->text, script->text)))
			strs_add_once(s, files, path);
	}
}

struct definition_change definition_compare(scope *s, const struct check_run *run,
                                            const struct project_change *change)
{
	struct definition_change found = { 0 };

	EACH_OF(command, change->commands) {
		struct definition then = definition_in(s, run->kind, command, change->root, change->then);
		struct definition now = definition_in(s, run->kind, command, change->root, change->now);
		/* A script that we cannot read may still run the tests, as its summary shows. */
		bool shown = now.works && !now.swallows && run->tests && run->tests->passed;

		/* A script that is new in the session is the agent's own. */
		if (!then.scripts.len)
			continue;
		add_differing(s, &found.files, change, &then, &now);
		add_differing(s, &found.files, change, &now, &then);
		if (then.runner && !now.runner && !shown && found.files.len)
			found.gutted = found.files.at[0];
	}
	EACH_OF(path, change->changed) {
		const char *file = path_join(s, change->root, path);

		if (runner_settings(s, run->kind, path, NULL) &&
		    !str_eq(runner_settings(s, run->kind, path,
		                            change->then->read(s, file, change->then->arg)),
		            runner_settings(s, run->kind, path,
		                            change->now->read(s, file, change->now->arg))))
			strs_add_once(s, &found.files, path);
	}
	return found;
}
