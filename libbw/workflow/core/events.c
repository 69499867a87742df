/* What the workflow adds to the gate's events. gate/extension.c asks the questions. */
#include "base/clock.h"
#include "base/text.h"
#include "workflow/agents/authors.h"
#include "workflow/agents/messages.h"
#include "workflow/agents/profile.h"
#include "workflow/agents/role_limits.h"
#include "workflow/agents/roles.h"
#include "workflow/review/review.h"
#include "workflow/tasks/tasks.h"
#include "workflow/tdd/tdd.h"

static const char routing[] =
        "Turn each request into its scope, a next step and the evidence that will show it is done. A "
        "question needs no edit. Do small work inline, with no document. For substantial work, start "
        "`bw task new NAME --goal TEXT --scope PATH`, add steps with `bw task add NAME TEXT`, and tick each "
        "with `bw task done NAME ID` once the checks pass. Write specs (`bw sdd`) only if the person asks "
        "for them. Where you have bw's map, implement and verify agents, you may hand them wide reading, a "
        "bounded change or the checks; scope, decisions and the final summary stay with you.";
static const char mentor[] =
        "In conversation, be a mentor: a warm, brief senior colleague. Teach the idea before the code, with "
        "each choice's reason and cost. Check before agreeing. Name a request's flaw plainly, with evidence "
        "and a better way; then they decide. Code, commits and documents keep the project's tone.";
static const char not_carried[] =
        "the profile in force has not reached this repository's host settings, so this session may use "
        "other models. Run `bw profile apply`, then start a new session.";

struct hook_answer {
	work *w;
	const json_t *question;
	const char *session, *role, *refusal;
	strs context, notices;
};

static void add_text(struct hook_answer *a, strs *whom, const char *text)
{
	if (text)
		PUSH(a->w->s, *whom, text);
}

static int tell_tdd(struct hook_answer *a)
{
	json_t *tdd;

	TRY(tdd_settings(&tdd, a->w));
	if (!js_says(tdd, "mode", "off") || js_str(tdd, "warning"))
		add_text(a, &a->context, tdd_sentence(a->w->s, tdd));
	return 0;
}

static int hand_over_mail(struct hook_answer *a)
{
	return a->session ? inbox_take(&a->context, a->w->s, a->session) : 0;
}

static int brief_session(struct hook_answer *a)
{
	work *w = a->w;
	json_t *profiles = NULL, *policy, *resume;

	if (profile_report(&profiles, w) < 0)
		add_text(a, &a->notices, str_copy(w->s, w->s->message));
	add_text(a, &a->notices, js_str(profiles, "warning"));
	if (json_is_false(js_get(profiles, "carried")))
		add_text(a, &a->notices, not_carried);
	TRY(work_policy(&policy, w));

	const json_t *profile = js_get(profiles, "inForce");

	if (!js_says(policy, "source", "default") && !json_is_false(js_get(profile, "routing")))
		add_text(a, &a->context, routing);
	if (js_says(profile, "persona", "mentor"))
		add_text(a, &a->context, mentor);

	const struct document *active = document_active(w);

	if (!active || task_resume(&resume, w, active) < 0)
		return tell_tdd(a);
	add_text(a, &a->context, js_str(resume, "text"));
	return 0;
}

/* Mail comes last, because a failure after it was taken would lose it. */
static int session_start(struct hook_answer *a)
{
	bool reachable = a->session && presence_begin(a->w->s, a->question) == 0;

	if (brief_session(a) < 0)
		add_text(a, &a->notices, str_copy(a->w->s, a->w->s->message));
	if (reachable)
		hand_over_mail(a);
	return 0;
}

static int session_end(struct hook_answer *a)
{
	return a->session ? presence_end(a->w->s, a->session) : 0;
}

static int before_tool(struct hook_answer *a)
{
	if (js_get(a->question, "delivery"))
		return receipt_check(&a->refusal, a->w, js_get(a->question, "delivery"));
	a->refusal = a->role ? role_refusal(a->w, a->role, a->question) : NULL;
	return 0;
}

static int agent_start(struct hook_answer *a)
{
	if (a->role)
		add_text(a, &a->context, role_brief(a->w, a->role, a->session));
	return str_among(a->role, "map review") ? 0 : tell_tdd(a);
}

static int agent_stop(struct hook_answer *a)
{
	const char *breach = a->role ? role_breach(a->w, a->role, a->question) : NULL;

	add_text(a, &a->notices, breach);
	/* An answer to this event would go to the subagent, so the parent hears at its own next hook. */
	if (breach && a->session)
		inbox_note(a->w->s, a->session, breach);
	return 0;
}

static int check_at_stop(struct hook_answer *a)
{
	scope *s = a->w->s;
	const json_t *session = session_here(a->w, a->session);
	/* The clock that stamps files is coarser than ours. */
	int64_t began, since = clock_parse(&began, js_str(session, "at")) ? began - SECOND : 0;
	strs untested = { 0 };
	json_t *tdd;

	TRY(tdd_status(&tdd, a->w, a->session, js_str(a->question, "tree"), NULL));
	add_text(a, &a->notices, task_hand_ticks(a->w, since));
	add_text(a, &a->notices, js_str(tdd, "warning"));
	EACH_JSON(exemption, js_get(tdd, "exemptions"))
		add_text(a, &a->notices,
		         str_fmt(s, "the agent took an exception from TDD: %s", js_str(exemption, "why")));

	EACH_JSON(path, js_get(tdd, "untested"))
		if (author_of(a->w, session, NULL, json_string_value(path)) != BY_ANOTHER)
			PUSH(s, untested, json_string_value(path));
	const char *finding = untested.len ? str_fmt(s, "%s changed with no failing test (RED) before it",
	                                             text_some(s, &untested))
	                                   : NULL;

	if (finding && js_says(tdd, "mode", "strict"))
		a->refusal = str_fmt(s,
		                     "TDD is strict, and %s.\nTake the change out, run a test that fails "
		                     "without it, then put it back and run the test again. If no test can "
		                     "come first, say why with `bw tdd exempt --why TEXT`.",
		                     finding);
	else if (finding)
		add_text(a, &a->notices, str_fmt(s, "TDD is on, and %s.", finding));
	return 0;
}

static const struct {
	const char *events;
	int (*advise)(struct hook_answer *a);
} handlers[] = {
	{ "session-start", session_start },
	{ "session-end", session_end },
	{ "prompt after-tool", hand_over_mail },
	{ "before-tool", before_tool },
	{ "agent-start", agent_start },
	{ "agent-stop", agent_stop },
	{ "stop", check_at_stop },
};

static int advise(json_t **out, scope *s, const char *text)
{
	const json_t *question = js_parse(s, text, strlen(text), 0, NULL);
	struct hook_answer a = { .question = question,
		                 js_str(question, "session"),
		                 role_of(js_str(question, "agentType")) };

	TRY(work_open(&a.w, s, js_str(question, "root")));
	EACH_ROW(row, handlers)
		if (str_among(js_str(question, "event"), row->events))
			TRY(row->advise(&a));
	*out = js_object(s, "refusal:s context:l notices:l", a.refusal, &a.context, &a.notices);
	return 0;
}

int bw_workflow_advise(char **json, const char *question, bw_error **err)
{
	ANSWER_ANYWHERE(json, NULL, err, advise(&out, s, question));
}
