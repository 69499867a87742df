#include "views/record.h"

#include "base/text.h"
#include "command.h"
#include "views/parts.h"

#include <time.h>

static void put_outcome(const json_t *data)
{
	const char *outcome = text_at(data, "outcome");

	put(PLAIN, "%.*s ", SHORT(text_at(data, "id")));
	put(outcome_style(outcome), "%s", outcome);
}

static void put_detail(const json_t *data, const char *key)
{
	if (*text_at(data, key))
		put(PLAIN, ": %s", text_at(data, key));
}

static void session_started(const json_t *data)
{
	put(PLAIN, "%s", text_at(data, "host"));
	put_detail(data, "source");
}

static void put_tests(const json_t *tests)
{
	if (!tests)
		return;
	put(PLAIN, " (");
	if (number_at(tests, "failed"))
		put(PLAIN, "%lld failed, ", number_at(tests, "failed"));
	put(PLAIN, "%lld passed", number_at(tests, "passed"));
	if (number_at(tests, "skipped"))
		put(PLAIN, ", %lld skipped", number_at(tests, "skipped"));
	put(PLAIN, ")");
}

static void evidence_recorded(const json_t *data)
{
	put(PLAIN, "%s ", text_at(data, "kind"));
	if (!member(data, "exitCode"))
		put(WARN, "gave no exit code");
	else if (json_is_false(json_object_get(data, "attributed")))
		put(WARN, "did not count (%s)", text_at(data, "excluded"));
	else if (number_at(data, "exitCode"))
		put(BAD, "failed (exit %lld)", number_at(data, "exitCode"));
	else if (number_at(data, "tests.failed"))
		put(BAD, "failed");
	else if (!text_is(data, "treeBefore", text_at(data, "treeAfter")))
		put(WARN, "passed while files changed");
	else
		put(GOOD, true_at(data, "partial") ? "passed in part" : "passed");
	put_tests(member(data, "tests"));
	put_detail(data, "command");
	EACH_JSON(caveat, member(data, "caveats"))
		put(WARN, "%s%s", caveat_at ? ", " : "  caveats: ", text_at(caveat, "type"));
}

static void action_begun(const json_t *data)
{
	put(PLAIN, "%.*s %s", SHORT(text_at(data, "id")), text_at(data, "kind"));
	put_detail(data, "command");
}

static void action_ended(const json_t *data)
{
	put_outcome(data);
	put_detail(data, "detail");
}

static void action_reconciled(const json_t *data)
{
	put_outcome(data);
	put(PLAIN, " (%s)", text_at(data, "method"));
	put_detail(data, "detail");
}

static void policy_seen(const json_t *data)
{
	put(FAINT, "digest %.12s", text_at(data, "digest"));
}

static void call_begun(const json_t *data)
{
	EACH_JSON(run, member(data, "runs"))
		put(FAINT, "%s ", text_at(run, "kind"));
	EACH_JSON(id, member(data, "actions"))
		put(FAINT, "%.*s ", SHORT(json_is_string(id) ? json_string_value(id) : ""));
}

static void action_noted(const json_t *data)
{
	put(PLAIN, "%.*s", SHORT(text_at(data, "id")));
	put_detail(data, "detail");
}

static void completion_blocked(const json_t *data)
{
	const char *kinds = texts_joined(member(data, "missing"), ", ");

	put(WARN, "sent back");
	if (*kinds || member(data, "caveats"))
		put(PLAIN, " for %s", *kinds ? kinds : "a caveat");
}

static void work_changed(const json_t *data)
{
	strs paths = js_strs(command_scope, member(data, "paths"));

	put(PLAIN, "%s %s", text_at(data, "point"), text_some(command_scope, &paths));
	put_detail(data, "command");
}

static void evidence_accepted(const json_t *data)
{
	put(PLAIN, "%s", texts_joined(member(data, "accepted"), "; "));
}

static void tool_gated(const json_t *data)
{
	put(decision_style(text_at(data, "decision")), "%s", text_at(data, "decision"));
	put_detail(data, member(data, "command") ? "command" : member(data, "target") ? "target" : "tool");
	put(FAINT, " (%s)", text_at(data, "reason"));
}

/* For every other type, those of later versions included. */
static void plain_fields(const json_t *data)
{
	const char *key, *gap = "";
	json_t *value;

	json_object_foreach((json_t *)data, key, value) {
		if (json_is_null(value) || value == member(data, "session") || value == member(data, "host"))
			continue;
		put(FAINT, "%s%s=", gap, key);
		put(PLAIN, "%s",
		    json_is_string(value) ? json_string_value(value) : js_dump(command_scope, value));
		gap = " ";
	}
}

static const struct {
	const char *type;
	view_fn *view;
} views[] = {
	{ "session.started", session_started },
	{ "evidence.recorded", evidence_recorded },
	{ "action.begun", action_begun },
	{ "action.ended", action_ended },
	{ "action.reconciled", action_reconciled },
	{ "action.bound", action_noted },
	{ "action.probed", action_noted },
	{ "action.again", action_noted },
	{ "action.adopted", action_noted },
	{ "policy.seen", policy_seen },
	{ "call.begun", call_begun },
	{ "completion.blocked", completion_blocked },
	{ "tool.gated", tool_gated },
	{ "work.lost", work_changed },
	{ "work.restored", work_changed },
	{ "evidence.accepted", evidence_accepted },
};

/* For these types, a few of their texts say it all. */
static const struct {
	const char *type, *keys[3];
} gists[] = {
	{ "tool.consumed" },
	{ "turn.ended" },
	{ "session.wrote" },
	{ "task.told" },
	{ "session.ended", { "reason" } },
	{ "session.noted", { "reason" } },
	{ "agent.started", { "agent", "agentType", "handOff" } },
	{ "agent.stopped", { "agent", "outcome", "result" } },
	{ "ask.made", { "id", "command" } },
	{ "task.proved", { "path", "id", "manual" } },
	{ "task.reopened", { "path", "id" } },
	{ "task.changed", { "path", "why" } },
	{ "task.mirrored", { "path", "problem" } },
	{ "tdd.exempted", { "why" } },
	{ "review.started", { "id", "risk" } },
	{ "review.lens", { "id", "lens" } },
	{ "review.judged", { "id", "state", "note" } },
};

static void put_data(const json_t *record)
{
	const json_t *data = member(record, "data");
	view_fn *view = plain_fields;

	for (size_t i = 0; i < COUNT(gists); i++) {
		if (!text_is(record, "type", gists[i].type))
			continue;
		for (size_t key = 0; key < COUNT(gists[i].keys) && gists[i].keys[key]; key++)
			if (member(data, gists[i].keys[key]))
				put(PLAIN, "%s%s", key ? "  " : "", text_at(data, gists[i].keys[key]));
		return;
	}
	for (size_t i = 0; i < COUNT(views); i++)
		if (text_is(record, "type", views[i].type))
			view = views[i].view;
	view(data);
}

static void put_local_time(const char *at)
{
	char text[sizeof("YYYY-MM-DD HH:MM:SS")] = "";
	long long ms;
	struct tm local;

	if (!bw_text_parse_time(&ms, at) && localtime_r(&(time_t){ ms / 1000 }, &local))
		strftime(text, sizeof(text), "%F %T", &local);
	put(FAINT, "%-19s  ", text);
}

void view_record(const json_t *record)
{
	put(FAINT, "%4lld  ", number_at(record, "seq"));
	put_local_time(text_at(record, "at"));
	put(FAINT, "%-8.8s  ", member(record, "data.session") ? text_at(record, "data.session") : "-");
	put(STRONG, "%-18s  ", text_at(record, "type"));
	put_data(record);
	end_line();
}
