#include "views/agents.h"

#include "base/clock.h"
#include "views/parts.h"

enum style agent_style(const json_t *entry)
{
	return text_is(entry, "state", "running")     ? TYPED
	       : text_is(entry, "state", "completed") ? GOOD
	       : text_is(entry, "state", "aborted")   ? WARN
	                                              : BAD;
}

static void put_elapsed(const json_t *entry)
{
	long long ms = number_at(entry, "elapsedMs");

	if (!member(entry, "elapsedMs"))
		put(FAINT, "time unknown");
	else if (ms >= HOUR)
		put(PLAIN, "%lldh %02lldm", ms / HOUR, ms % HOUR / MINUTE);
	else if (ms >= MINUTE)
		put(PLAIN, "%lldm %02llds", ms / MINUTE, ms % MINUTE / SECOND);
	else
		put(PLAIN, "%llds", ms / SECOND);
}

static void say_usage(const char *branches, const json_t *entry)
{
	put(FAINT, "%s", branches);
	if (member(entry, "model"))
		put(PLAIN, "%s, ", text_at(entry, "model"));
	else
		put(FAINT, "model unknown, ");
	put(member(entry, "effort") ? PLAIN : FAINT, "effort %s, ",
	    member(entry, "effort") ? text_at(entry, "effort") : "unknown");
	if (member(entry, "tokens"))
		put(PLAIN, "%lld token%s, ", number_at(entry, "tokens"), plural(number_at(entry, "tokens")));
	else
		put(FAINT, "tokens unknown, ");
	put_elapsed(entry);
	end_line();
}

static void say_detail(const char *branches, const char *label, const char *text)
{
	if (!*text)
		return;
	put(FAINT, "%s%s: ", branches, label);
	say(PLAIN, "%s", text);
}

static void view_agent(const json_t *agent, bool last)
{
	const char *branches = last ? "     " : "  │  ";

	put(FAINT, "  %s ", last ? "└─" : "├─");
	put(STRONG, "%s  ", *text_at(agent, "type") ? text_at(agent, "type") : "agent");
	put(FAINT, "%.*s  ", SHORT(text_at(agent, "id")));
	say(agent_style(agent), "%s", text_at(agent, "state"));
	say_usage(branches, agent);
	say_detail(branches, "worktree", text_at(agent, "worktree"));
	say_detail(branches, "hand-off", text_at(agent, "handOff"));
	say_detail(branches, "result", text_at(agent, "result"));
}

static void view_session(const json_t *session)
{
	const json_t *agents = member(session, "agents");

	put(STRONG, "%s  %s  ", text_at(session, "host"), text_at(session, "id"));
	put(agent_style(session), "%s  ", text_at(session, "state"));
	put_age(text_at(session, "at"));
	end_line();
	say_usage("  ", session);
	EACH_JSON(worktree, member(session, "worktrees"))
		say_detail("  ", "worktree", json_string_value(worktree));
	EACH_JSON(agent, agents)
		view_agent(agent, agent_at + 1 == json_array_size(agents));
}

void view_agents(const json_t *answer)
{
	if (!json_array_size(member(answer, "sessions")))
		say(PLAIN, "No agent has worked here yet. `bw doctor` shows whether the gate is installed.");
	EACH_JSON(session, member(answer, "sessions")) {
		if (session_at)
			end_line();
		view_session(session);
	}
}
