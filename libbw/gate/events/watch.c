/* A command really starts, and ends. */
#include "gate/watch.h"

#include "base/path.h"
#include "base/platform.h"
#include "base/text.h"
#include "gate/actions.h"
#include "gate/evidence.h"

#include <signal.h>
#include <stdlib.h>

/* The command as a line, with those variables that change what it checks or where it goes. */
static const char *line_of(scope *s, const char *const *argv)
{
	buf line = { 0 };

	for (char **variable = platform_environment(); *variable; variable++) {
		size_t len = strcspn(*variable, "=");

		if ((*variable)[len] && (*variable)[len + 1] && variable_matters(*variable, len))
			buf_fmt(s, &line, "%.*s=%s ", (int)len, *variable,
			        text_quote(s, *variable + len + 1));
	}
	buf_str(s, &line, text_quote_all(s, argv));
	return line.at;
}

/* What a check starts in turn is a part of that check. */
static bool is_inside_watched(scope *s, long pid)
{
	strs ancestors = platform_ancestors(s, platform_parent(s, pid));

	return FIND(each, ancestors, str_eq(platform_process_name(s, strtol(each, NULL, 10)), "bw-watch"));
}

bw_watch_need watch_begin(struct gate *g, struct watch *watch, const char *const *argv, unsigned what)
{
	scope *s = g->s;

	g->event.command = line_of(s, argv);
	gate_arrive(g);

	struct tool_call *c = call_read(g);

	watch->program = str_copy(s, argv[0]);
	watch->under_timeout = str_among(path_base(argv[0]), "timeout gtimeout");
	bw_watch_need need = what & BW_WATCH_EFFECTS ? watch_begin_actions(g, watch, c) : BW_WATCH_NOTHING;

	if (need == BW_WATCH_REFUSE || !(what & BW_WATCH_CHECKS) || !c->runs.len ||
	    is_inside_watched(s, g->event.pid))
		return need;
	watch->worktree = watch->actions.len ? watch->worktree : c->runs.at->worktree;
	if (!path_exists(watch->worktree->repo->state_dir))
		return need;
	call_prepare_runs(g, c);
	watch->runs = call_open_runs(g, c, watch->worktree);
	EACH_OF(run, watch->runs) {
		const char *entry = spool_expect(s, watch->worktree->repo, run->kind);

		if (entry)
			PUSH(s, watch->expected, entry);
	}
	return watch->runs.len ? BW_WATCH_OUTPUT : need;
}

void watch_abandon(struct watch *watch)
{
	EACH_OF(entry, watch->expected)
		file_remove(entry);
}

const struct session *watch_session(struct gate *g, const struct worktree *worktree)
{
	const struct ledger_state *state = worktree->ledger->state;
	const struct session *own = session_of_process(g->s, state, g->event.pid);

	/* A sandbox may hide the host's process. */
	if (!own)
		own = FIND(session, state->sessions,
		           session->prelude && FIND(action, state->actions,
		                                    same_session(&action->who, &session->who) &&
		                                            action->status == BW_OUTCOME_PENDING));
	return own ? own
	           : FIND(session, state->sessions, session->prelude && !session_is_over(g->s, session));
}

/* The watcher is told of no call. The one that wrapped this program is still open, unless it ended in `&`. */
static struct actor actor_of(struct gate *g, const struct watch *watch)
{
	const struct ledger_state *state = watch->worktree->ledger->state;
	const struct session *own = session_of_process(g->s, state, g->event.pid);
	const struct open_call *call =
	        FIND(each, state->calls,
	             (!own || same_session(&own->who, &each->who)) &&
	                     FIND(run, each->runs, str_eq(run->wrapped, watch->program)));

	own = watch_session(g, watch->worktree);
	return worktree_actor(watch->worktree, call ? &call->who : own ? &own->who : &g->who);
}

/* A wrapper or a shell gives such a code when a signal has ended the command in it. */
static bool stands_for_signal(const struct watch *watch, int code)
{
	return code == 128 + SIGINT || code == 128 + SIGKILL || code == 128 + SIGPIPE ||
	       code == 128 + SIGTERM || (watch->under_timeout && code == 124);
}

int watch_end(struct gate *g, struct watch *watch, int exit_code, const char *output, size_t len)
{
	scope *s = g->s;
	struct call_end end = { exit_code < 0 || stands_for_signal(watch, exit_code) ? BW_RESULT_ENDED
		                                                                     : BW_RESULT_EXITED,
		                exit_code, .tests = runner_read_summary(s, output, len), .output_seen = len };
	struct snapshot *after;
	strs expected = watch->expected;

	watch->expected = (strs){ 0 };
	int code = watch->actions.len ? watch_end_actions(g, watch, &end) : 0;

	if (!watch->runs.len)
		return code;
	TRY(worktree_snapshot(&after, s, watch->worktree));
	TRY(worktree_read(s, watch->worktree));
	EACH_OF(run, watch->runs) {
		run->who = actor_of(g, watch);
		run->watched = true;
		run->wrapped = watch->program;
		run_close(s, run, watch->worktree, after, &end);
	}
	TRY(worktree_record_runs(s, watch->worktree, watch->runs));
	EACH_OF(entry, expected)
		file_remove(entry);
	return 0;
}
