/* Sessions and their subagents, as a tree. */
#include "base/clock.h"
#include "workflow/core/work.h"

/* Null for one that is lost, since its end is not known. */
static void add_times(scope *s, json_t *entry, const json_t *source, const char *state)
{
	int64_t begun, ended = clock_now();
	bool known = clock_parse(&begun, js_str(source, "at")) &&
	             (str_eq(state, "running") || clock_parse(&ended, js_str(source, "ended")));

	js_set(s, entry, "state:s at:s elapsedMs:s model:s effort:s tokens:o", state, js_str(source, "at"),
	       NULL, js_str(source, "model"), js_str(source, "effort"), js_get(source, "tokens"));
	if (known)
		js_set(s, entry, "elapsedMs:I",
		       ended > begun ? ended - begun : 0); /* The clock may have been set back. */
}

static json_t *agent_entry(scope *s, const json_t *agent, bool orphaned)
{
	json_t *entry = js_object(s, "id:s type:s worktree:s handOff:s result:s", js_str(agent, "agent"),
	                          js_str(agent, "agentType"), str_or(js_str(agent, "worktree"), ""),
	                          js_str(agent, "handOff"), js_str(agent, "result"));

	add_times(s, entry, agent,
	          js_get(agent, "ended") ? str_or(js_str(agent, "outcome"), "completed")
	          : orphaned             ? "lost"
	                                 : "running");
	return entry;
}

/* A session has an entry for each worktree, and one that it left before it was resumed looks dead. */
static const char *state_of(const json_t *sessions, const json_t *session)
{
	EACH_JSON(each, sessions)
		if (js_says(each, "id", js_str(session, "id")) &&
		    js_says(each, "host", js_str(session, "host")) && !js_is(each, "over"))
			return "running";
	return js_get(session, "ended") ? "completed" : "lost";
}

static int report_agents(json_t **out, work *w)
{
	scope *s = w->s;
	json_t *sessions, *by_name = js_object(s, ""), *list = js_array(s);

	TRY(work_sessions(&sessions, w));
	EACH_JSON(session, sessions) {
		json_t *entry = js_object_at(
		        s, by_name, str_fmt(s, "%s %s", js_str(session, "host"), js_str(session, "id")));

		if (!json_object_size(entry)) {
			js_take(s, entry, session, "id host");
			add_times(s, entry, session, state_of(sessions, session));
			js_array_at(s, entry, "agents");
			js_add(s, list, entry);
		}
		/* Usage is noted in the worktree where a turn ended, and only grows. */
		if (js_int(session, "tokens") > js_int(entry, "tokens"))
			js_take(s, entry, session, "model effort tokens");
		js_add(s, js_array_at(s, entry, "worktrees"), js_get(session, "worktree"));
		EACH_JSON(agent, js_get(session, "agents"))
			js_add(s, js_get(entry, "agents"),
			       agent_entry(s, agent,
			                   !js_says(entry, "state", "running") || js_is(agent, "orphaned")));
	}
	*out = js_object(s, "sessions:o", list);
	return 0;
}

int bw_agents(char **json, bw_repo *repo, bw_error **err)
{
	ANSWER(json, repo, err, report_agents(&out, w));
}
