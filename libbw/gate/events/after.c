/* After a tool: find the call that the host reports on, and record its end. */
#include "base/path.h"
#include "gate/call_times.h"
#include "gate/tool_call.h"

static struct open_call *reported_call(struct gate *g, const struct worktree *worktree)
{
	const struct ledger_state *state = worktree->ledger->state;
	const char *key = call_key(g), *digest = key ? NULL : call_digest(g),
	           *name = worktree->repo->worktree_name;
	struct open_call *found = state_call(state, key, name),
	                 dropped = { worktree_actor(worktree, &g->who), key };

	if (!key)
		return FIND(call, state->calls,
		            same_session(&g->who, &call->who) && str_eq(call->digest, digest) &&
		                    str_eq(call->who.worktree, name));
	/* The list of calls is bounded, but an open action never forgets its own. */
	EACH_OF(action, state->actions)
		if (!found && str_eq(action->call, key))
			PUSH(g->s, dropped.actions, action->id);
	return dropped.actions.len ? COPY(g->s, dropped) : found;
}

/* Another hook may rewrite a line after we have read it, as by adding a pipe. */
static bool lost_exit_code(const struct gate *g, const struct tool_call *c, const struct open_call *call)
{
	return FIND(step, c->line.steps,
	            (step->checks.len || step->actions.len) && !step->nested &&
	                    step->place.exit_masking != SH_DECIDES) &&
	       call->digest && !str_eq(call->digest, call_digest(g));
}

static int report_to(struct gate *g, const struct tool_call *c, struct worktree *worktree)
{
	TRY(worktree_read(g->s, worktree));

	const struct open_call *call = reported_call(g, worktree);
	struct call_end end = { g->event.result, g->event.exit_code,
		                gate_storable(g->s, g->event.detail, 300) };

	if (!call)
		return 0;
	if (call->runs.len && g->event.output)
		end.tests = runner_read_summary(g->s, g->event.output, strlen(g->event.output));
	/* What a pipe let through may be only the end, about a last package that has no tests. */
	end.output_seen = g->event.output && *g->event.output;
	if (end.tests && !end.tests->passed && !end.tests->failed &&
	    FIND(step, c->line.steps, step->place.fed))
		end.tests = NULL;
	EACH_OF(root, call->elsewhere)
		gate_worktree(g, root);
	if (end.result == BW_RESULT_EXITED && lost_exit_code(g, c, call))
		end = (struct call_end){ BW_RESULT_ENDED, .rewritten = true };
	return call_record_end(g, worktree, call, &end);
}

static void note_skipped_hooks(struct gate *g, const struct tool_call *c)
{
	static const struct command_spec commit = { "git", "commit",
		                                    "-m --message -F --file -C -c --author --date", NULL,
		                                    "--dry-run" };
	struct args args;

	if (g->event.result == BW_RESULT_EXITED && !g->event.exit_code &&
	    FIND(step, c->line.steps,
	         args_match(&args, g->s, &commit, step->program, step->words, ARGS_ALL) &&
	                 !args_is_noop(&args, &commit) && args_flag(&args, "-n --no-verify")))
		session_tell(g, g->home, "a commit skipped its hooks");
}

void gate_after_tool(struct gate *g)
{
	const struct tool_call *c = call_read(g);
	bool by_id_alone = g->event.tool == BW_TOOL_SHELL && !g->event.command;

	call_times_note(g, c);
	EACH_OF(worktree, g->worktrees)
		if (!worktree->borrowed)
			gate_notice_policy_change(g, worktree);
	/* After a `cd`, the line no longer reads as it did where it started. */
	EACH_OF(step, c->line.steps) {
		by_id_alone |= step->may_write && !str_eq(step->place.dir, ".");
		g->made_worktree |=
		        (step->changes & CHANGES_WORKTREE) && g->event.result != BW_RESULT_NOT_RUN;
	}
	/* It was not there to be noted before the call. */
	EACH_OF(worktree, g->worktrees)
		if (g->made_worktree && *worktree->repo->worktree_name)
			session_touch(g, worktree, call_writes(g, c, worktree));
	for (size_t i = 0; (by_id_alone || c->actions.len || c->runs.len) && i < g->worktrees.len; i++)
		if (path_exists(g->worktrees.at[i]->repo->state_dir) &&
		    report_to(g, c, g->worktrees.at[i]) < 0)
			gate_warn(g, "record how this call ended");
	if (!g->home)
		return;
	note_skipped_hooks(g, c);
	discard_report(g, c);
	extension_ask(g, g->home, false, NULL);
}
