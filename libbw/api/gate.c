#include "gate/gate.h"
#include "gate/call_times.h"
#include "gate/patience.h"

#include "api/handles.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"

enum { USUAL_DEADLINE = 100 * SECOND };

struct bw_verdict {
	scope *s;
	bw_decision decision;
	const char *reason, *context, *notice, *json;
};

static void (*const handlers[])(struct gate *g) = {
	[BW_EVENT_SESSION_START] = gate_session_start,
	[BW_EVENT_PROMPT] = gate_prompt,
	[BW_EVENT_BEFORE_TOOL] = gate_before_tool,
	[BW_EVENT_AFTER_TOOL] = gate_after_tool,
	[BW_EVENT_STOP] = gate_stop,
	[BW_EVENT_AGENT_START] = gate_agent,
	[BW_EVENT_AGENT_STOP] = gate_agent,
	[BW_EVENT_SESSION_END] = gate_session_end,
};

static const char *notice_text(scope *s, const struct gate *g)
{
	const char *rest = verdict_text(s, &g->notices);
	const char *all = str_fmt(s, "bw: %s%s%s", strs_join(s, &g->headlines, "\n"), rest ? "\n" : "",
	                          str_or(str_after(rest, "bw: "), ""));

	return g->headlines.len ? text_printable(s, all, strlen(all), true) : rest;
}

static int answer(bw_verdict **out, struct gate *g)
{
	scope *s = g->s;
	bw_verdict *verdict = NEW(s, bw_verdict);

	s->deadline = clock_ticks() + (g->event.deadline_ms > 0 ? g->event.deadline_ms : USUAL_DEADLINE);
	s->patience = HOOK_PATIENCE;
	gate_arrive(g);
	call_times_close(g);
	handlers[g->event.type](g);
	if (g->dry && !g->home)
		return fail(s, BW_ENOREPO,
		            "%s is not in a Git work tree; go to one, or make one with `git init`",
		            g->event.cwd);
	*verdict = (bw_verdict){ s,
		                 g->decision,
		                 g->decision == BW_ALLOW ? NULL : verdict_text(s, &g->reasons),
		                 verdict_text(s, &g->context),
		                 notice_text(s, g),
		                 g->explanation ? js_dump(s, g->explanation) : NULL };
	*out = verdict;
	return 0;
}

static int handle(bw_verdict **out, scope *s, const bw_event *given)
{
	struct gate *g = NEW(s, struct gate);
	bw_event *event = &g->event;

	g->s = s;
	TRY(scope_read_sized(s, event, sizeof(*event), given));
	if ((size_t)event->type >= COUNT(handlers) || !handlers[event->type] || !event->host ||
	    !str_starts(event->cwd, "/"))
		return fail(s, BW_EINVAL, "an event needs a known type, a host and an absolute cwd");
	if (event->type == BW_EVENT_BEFORE_TOOL &&
	    ((unsigned)event->tool > BW_TOOL_READ || (event->tool == BW_TOOL_SHELL && !event->command)))
		return fail(s, BW_EINVAL,
		            "a tool call needs a known kind of tool, and a shell call its command");
	if (event->type == BW_EVENT_BEFORE_TOOL && event->tool == BW_TOOL_EDIT &&
	    !(event->paths && *event->paths))
		return fail(s, BW_EINVAL, "an edit needs the path of at least one file");
	/* These are compared with what was stored, which is always UTF-8. */
	const char **names[] = { &event->host, &event->session, &event->agent, &event->call };

	EACH_ROW(name, names)
		**name = **name ? str_clip(s, text_valid(s, **name, strlen(**name)), 400) : NULL;
	return answer(out, g);
}

int bw_gate_handle(bw_verdict **out, const bw_event *event, bw_error **err)
{
	GIVE_HANDLE(out, err, handle(out, s, event));
}

int bw_gate_explain(bw_verdict **out, const char *dir, const char *line, size_t len, bw_error **err)
{
	*out = NULL;
	SCOPE_ENTER(s, err);
	struct gate *g = COPY(s, (struct gate){ s, .dry = true,
	                                        .event = { .type = BW_EVENT_BEFORE_TOOL,
	                                                   .host = "cli",
	                                                   .cwd = path_real(s, dir),
	                                                   .tool = BW_TOOL_SHELL,
	                                                   .command = str_part(s, line, len),
	                                                   .command_len = len } });

	return scope_keep(s, answer(out, g), err);
}

bw_decision bw_verdict_decision(const bw_verdict *verdict)
{
	return verdict->decision;
}

const char *bw_verdict_reason(const bw_verdict *verdict)
{
	return verdict->reason;
}

const char *bw_verdict_context(const bw_verdict *verdict)
{
	return verdict->context;
}

const char *bw_verdict_notice(const bw_verdict *verdict)
{
	return verdict->notice;
}

const char *bw_verdict_json(const bw_verdict *verdict)
{
	return verdict->json;
}

void bw_verdict_free(bw_verdict *verdict)
{
	scope_free(verdict ? verdict->s : NULL);
}
