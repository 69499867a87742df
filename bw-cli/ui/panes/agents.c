/* Sessions, the running ones first, each with its subagents. */
#include "views/agents.h"
#include "command.h"
#include "ui/pane.h"
#include "views/parts.h"
#include "views/summary.h"

static void put_state(struct pen *pen, const json_t *agent)
{
	if (text_is(agent, "state", "running"))
		pen_put(pen, TYPED, "● ");
	else
		pen_mark(pen, agent_style(agent));
}

static const char *brief_tokens(const json_t *agent)
{
	long long tokens = number_at(agent, "tokens");

	if (tokens >= 1000000)
		return str_fmt(command_scope, "%.1fM", (double)tokens / 1e6);
	if (tokens >= 1000)
		return str_fmt(command_scope, "%lldk", tokens / 1000);
	return tokens ? str_fmt(command_scope, "%lld", tokens) : "";
}

static void put_figures(struct pen *pen, const json_t *agent)
{
	if (agent_style(agent) == WARN || agent_style(agent) == BAD)
		pen_right(pen, 0, agent_style(agent), " %7s", text_at(agent, "state"));
	else
		pen_right(pen, 0, FAINT, " %7s", brief_span(number_at(agent, "elapsedMs")));
	pen_right(pen, 22, FAINT, " %5s", brief_tokens(agent));
	pen_right(pen, 15, FAINT, " %s", text_at(agent, "model"));
}

static void session_row(struct pen *pen, const struct item *item)
{
	put_figures(pen, item->it);
	put_state(pen, item->it);
	pen_put(pen, STRONG, "%s", text_at(item->it, "host"));
	if (pen_room(pen) > short_length(text_at(item->it, "id")))
		pen_put(pen, FAINT, " %.*s", SHORT(text_at(item->it, "id")));
}

static const char *agent_name(const json_t *agent)
{
	return text_at(agent, member(agent, "type") ? "type" : "id");
}

static void agent_row(struct pen *pen, const struct item *item)
{
	const json_t *all = member(item->within, "agents");

	put_figures(pen, item->it);
	pen_put(pen, FAINT, "%s ", item->it == json_array_get(all, json_array_size(all) - 1) ? "└" : "├");
	put_state(pen, item->it);
	pen_put(pen, PLAIN, "%s", agent_name(item->it));
}

static void field_or_unknown(struct pen *pen, const char *label, const char *text)
{
	pen_field(pen, label, *text ? PLAIN : FAINT, *text ? text : "unknown");
}

static void draw_agent_page(struct pen *pen, const json_t *agent, const char *name)
{
	pen_put(pen, STRONG, "%s  ", name);
	pen_say(pen, agent_style(agent), "%s", text_at(agent, "state"));
	pen_field(pen, "Hand-off", PLAIN, text_at(agent, "handOff"));
	pen_field(pen, "Result", PLAIN, text_at(agent, "result"));
	field_or_unknown(pen, "Model", text_at(agent, "model"));
	field_or_unknown(pen, "Effort", text_at(agent, "effort"));
	field_or_unknown(pen, "Tokens", brief_tokens(agent));
	field_or_unknown(pen, "Elapsed",
	                 member(agent, "elapsedMs") ? brief_span(number_at(agent, "elapsedMs")) : "");
	field_of_age(pen, "Began", text_at(agent, "at"));
	pen_field(pen, "Id", PLAIN, text_at(agent, "id"));
}

static void session_page(struct pen *pen, const struct item *item)
{
	draw_agent_page(pen, item->it, text_at(item->it, "host"));
	EACH_JSON(name, member(item->it, "worktrees"))
		pen_field(pen, "Worktree", PLAIN,
		          json_string_length(name) ? json_string_value(name) : "the main one");
}

static void agent_page(struct pen *pen, const struct item *item)
{
	draw_agent_page(pen, item->it, agent_name(item->it));
	pen_field(pen, "Worktree", PLAIN, text_at(item->it, "worktree"));
}

const struct item_type session_item = { "id", session_row, session_page, "d its changes  " };

static void list_sessions(struct items *items, const json_t *sessions, bool running)
{
	static const struct item_type agent_item = { "id", agent_row, agent_page };

	for (size_t i = json_array_size(sessions); i--;) {
		json_t *session = json_array_get(sessions, i);

		if (text_is(session, "state", "running") != running)
			continue;
		items_add(items, &session_item, session, NULL);
		EACH_JSON(agent, member(session, "agents"))
			items_add(items, &agent_item, agent, session);
	}
}

static void list(struct items *items, const json_t *data)
{
	list_sessions(items, member(data, "agents.sessions"), true);
	list_sessions(items, member(data, "agents.sessions"), false);
	if (!items->len)
		items_add_note(items, FAINT,
		               "No agent has reported here.\n`bw install` puts the gate into one.");
}

static void put_totals(struct pen *pen, const json_t *data)
{
	const json_t *sessions = member(data, "agents.sessions");
	size_t running = count_where(sessions, "state", "running");

	EACH_JSON(session, sessions)
		running += count_where(member(session, "agents"), "state", "running");
	if (running)
		pen_right(pen, 0, FAINT, " %zu running ", running);
}

const struct pane agents_pane = { "Agents", "agents", list, put_totals };
