#include "gate/call_times.h"

#include "base/clock.h"
#include "base/path.h"

#include <fcntl.h>
#include <unistd.h>

/* The clock that stamps files lags ours by up to one tick. */
enum { MOST_PATHS = 16, TICK_MS = 10 };

const char *call_times_path(scope *s, const struct repo *repo, const struct actor *who)
{
	return str_fmt(s, "%s/sessions/%s.calls", repo->state_dir,
	               hash_name(s, LIST(who->host, who->session)));
}

static const char *line_of(scope *s, const json_t *entry)
{
	return str_fmt(s, "%s\n", js_dump(s, entry));
}

/* A full file gives way to one call that covers all the time so far, and so clears nobody. */
static void append(scope *s, const char *path, const json_t *entry, bool creates)
{
	const char *line = line_of(s, entry);
	struct stat st;
	file *f;

	if (file_open(&f, s, path, O_WRONLY | O_APPEND | (creates ? O_CREAT : 0)) < 0)
		return;
	if (fstat(f->fd, &st) == 0 && st.st_size > CALL_TIMES_LARGEST) {
		line = str_fmt(s, "%s%s",
		               line_of(s, js_object(s, "from:i to:I anywhere:b", 0, clock_now(), true)),
		               line);
		if (file_replace(s, path, line, strlen(line), 0) < 0)
			unlink(path);
	} else if (file_write(s, f, line, strlen(line)) < 0) {
		unlink(path);
	}
	scope_release(s, f);
}

static void append_everywhere(struct gate *g, const json_t *entry, bool creates)
{
	strs paths = { 0 };

	EACH_OF(worktree, g->worktrees)
		if (g->who.session && !g->dry)
			strs_add_once(g->s, &paths, call_times_path(g->s, worktree->repo, &g->who));
	EACH_OF(path, paths)
		append(g->s, path, entry, creates);
}

static bool may_write(const struct gate *g, const struct tool_call *c)
{
	if (g->decision == BW_DENY || g->event.tool == BW_TOOL_READ)
		return false;
	return g->event.tool != BW_TOOL_SHELL || c->line.opaque || c->runs.len ||
	       FIND(step, c->line.steps, step_writes(step));
}

void call_times_note(struct gate *g, const struct tool_call *c)
{
	scope *s = g->s;
	const bw_event *event = &g->event;
	bool begins = event->type == BW_EVENT_BEFORE_TOOL;
	strs paths = { 0 };

	/* The end of a background call comes with its id alone. */
	if (begins ? !may_write(g, c) : event->tool == BW_TOOL_READ && event->tool_name)
		return;
	json_t *entry = js_object(s, "call:s agent:S", str_or(event->call, ""), g->who.agent);

	for (size_t i = 0; begins && i < c->written.len && i < MOST_PATHS; i++)
		PUSH(s, paths, path_real(s, c->written.at[i]));
	if (begins)
		js_set(s, entry, "from:I paths:l anywhere:B detached:B", clock_now() - TICK_MS, &paths,
		       event->tool != BW_TOOL_EDIT || !paths.len || paths.len < c->written.len,
		       FIND(step, c->line.steps, step->place.background) != NULL);
	else if (event->result == BW_RESULT_RUNNING)
		js_set(s, entry, "background:b", true);
	else
		js_set(s, entry, "to:I", clock_now());
	append_everywhere(g, entry, begins);
}

void call_times_close(struct gate *g)
{
	bw_event_type type = g->event.type;

	if (type == BW_EVENT_PROMPT || type == BW_EVENT_STOP || type == BW_EVENT_AGENT_STOP ||
	    type == BW_EVENT_SESSION_END)
		append_everywhere(g,
		                  js_object(g->s, "agent:S to:I all:B", g->who.agent, clock_now(),
		                            type == BW_EVENT_SESSION_END),
		                  false);
}
