/* The checks of a call, as the records that will be completed once they have run. */
#include "base/mask.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/evidence.h"
#include "gate/prelude.h"
#include "gate/tool_call.h"

enum { MOST_ARGS = 32 };

static struct check_run *run_to_record(struct gate *g, const struct tool_call *c,
                                       const struct proposed_run *proposed)
{
	scope *s = g->s;
	const struct step *step = c->line.steps.at[proposed->step];
	const struct check *check = proposed->check;
	strs args = mask_words(s, check->args.len ? check->args.at : LIST(NULL));
	const char *typed_in = call_dir(g, step->typed_in), *text = gate_storable(s, step_text(s, step), 500);
	const char *from =
	        typed_in ? path_inside(path_real(s, typed_in), proposed->worktree->repo->root) : NULL;

	if (args.len > MOST_ARGS)
		args.at[args.len = MOST_ARGS] = NULL;
	EACH(arg, args)
		*arg = str_clip(s, *arg, 200);
	return COPY(
	        s, (struct check_run){ .kind = proposed->kind,
	                               .command = gate_storable(s, c->text, 500),
	                               .rerun = from && !str_eq(from, ".")
	                                                ? str_fmt(s, "cd %s && %s", text_quote(s, from), text)
	                                                : text,
	                               .selection = { check->tool, proposed->dir, args },
	                               .excluded = proposed->excluded,
	                               .advice = run_advice(s, c, proposed),
	                               .blamed = proposed->dir && proof_blames(&c->line, proposed->step) &&
	                                         path_is_dir(call_dir(g, check->dir)) });
}

/* The policy's `run` may have steps of other kinds, such as the build before the tests. Each is a run of it
 * too. */
static void add_steps_of_others(struct gate *g, struct tool_call *c, struct proposed_run run)
{
	const struct step *step = c->line.steps.at[run.step];

	EACH(own, run.worktree->policy->checks) {
		bool known = false;

		EACH(other, c->runs)
			known |= other->step == run.step && str_eq(other->kind, own->kind);
		run.kind = own->kind;
		if (own->whole && !known &&
		    run_coverage(g->s, run.worktree, own->kind, step, g->event.cwd).steps)
			PUSH(g->s, c->runs, run);
	}
}

static void note_logs(struct gate *g, const struct tool_call *c, const struct proposed_run *run)
{
	for (size_t i = 0; i < c->line.steps.len; i++) {
		const struct step *step = c->line.steps.at[i];

		EACH(written, step->writes)
			if ((i == run->step || !*step->program ||
			     (i > run->step && str_eq(step->program, "tee"))) &&
			    written->dir && !written->path.dynamic)
				worktree_note_log(
				        g->s, run->worktree,
				        path_join(g->s, call_dir(g, written->dir), written->path.text));
	}
}

void call_prepare_runs(struct gate *g, struct tool_call *c)
{
	for (size_t i = 0, named = c->runs.len; i < named; i++)
		add_steps_of_others(g, c, c->runs.at[i]);
	EACH(run, c->runs) {
		if (!run->worktree->ledger && !g->watching)
			worktree_read(g->s, run->worktree);
		run->wrapped = !g->watching && prelude_in_force(g)
		                       ? prelude_name_for(g->s, c->line.steps.at[run->step])
		                       : NULL;
		if (run->wrapped && !g->dry)
			note_logs(g, c, run);
	}
}

/* Once the watcher has seen a program in this session, it is trusted to look at the files itself. */
static bool needs_files_before(const struct gate *g, const struct proposed_run *run)
{
	const struct session *session = run->wrapped ? worktree_session(run->worktree, &g->who) : NULL;

	return !run->excluded && !(session && strs_has(&session->watched_programs, run->wrapped));
}

run_list call_open_runs(struct gate *g, const struct tool_call *c, const struct worktree *worktree)
{
	struct snapshot *before = NULL;
	run_list runs = { 0 };

	EACH(proposed, c->runs) {
		if (proposed->worktree != worktree)
			continue;
		if (!before && needs_files_before(g, proposed) &&
		    worktree_snapshot(&before, g->s, worktree) < 0) {
			gate_warn(g, "look at the files, so this check will not count");
			EACH(lost, c->runs)
				if (lost->worktree == worktree)
					spool_note_loss(g->s, worktree->repo, lost->kind);
			return (run_list){ 0 };
		}
		PUSH(g->s, runs, run_to_record(g, c, proposed));
		LAST(runs)->wrapped = proposed->wrapped;
		LAST(runs)->undisturbed = !call_has_other_writers(c);
		run_open(g->s, LAST(runs), worktree, before, c->line.steps.at[proposed->step], g->event.cwd);
	}
	return runs;
}

bool call_has_other_writers(const struct tool_call *c)
{
	return FIND(step, c->line.steps, step_writes(step) && !step->checks.len);
}
