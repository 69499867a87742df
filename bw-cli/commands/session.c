#include "command.h"
#include "document.h"
#include "output.h"

#include <bw/workflow.h>

static void view_id(const json_t *session)
{
	say(PLAIN, "%s", text_at(session, "id"));
}

static int run_id(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_session_id(&reply.json, call->repo, &reply.err);
	return report_reply(call->json, &reply, view_id);
}

static void view_list(const json_t *answer)
{
	if (!json_array_size(member(answer, "sessions")))
		note("no session is live.");
	EACH_JSON(id, member(answer, "sessions"))
		say(PLAIN, "%s", json_string_value(id));
}

static int run_list(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_session_list(&reply.json, &reply.err);
	return report_reply(call->json, &reply, view_list);
}

static void view_sent(const json_t *answer)
{
	say(PLAIN, "Accepted. %s is handed it at its next prompt or tool result.", text_at(answer, "to"));
}

static int run_send(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_session_send(&reply.json, NULL, call->args[0], call->args[1], &reply.err);
	return report_reply(call->json, &reply, view_sent);
}

static const struct command id_command = {
	.name = "id",
	.summary = "Print the id of the session that runs this command",
	.usage = "[--json]",
	.help = "Outside an agent, prints the id of this worktree's only live session. Exits 2 if "
	        "there is none, or several.",
	.json = true,
	.takes_repo = true,
	.run = run_id,
};

static const struct command list_command = {
	.name = "list",
	.summary = "List the ids of your live sessions, in any repository",
	.usage = "[--json]",
	.json = true,
	.run = run_list,
};

static const struct command send_command = {
	.name = "send",
	.summary = "Hand a live session a message, once",
	.usage = "[--json] [--] ID TEXT",
	.help = "ID is a session's id, or its first 8 characters or more. TEXT is at most 8 KiB. It arrives "
	        "marked as a message with no authority. Accepted does not mean read: what a session has not "
	        "been handed when it ends is dropped.\n"
	        "\n"
	        "Exits 2 if the session has ended or is unknown, or if its inbox is full.",
	.min_args = 2,
	.max_args = 2,
	.json = true,
	.run = run_send,
};

const struct command session_command = {
	.name = "session",
	.summary = "Find your live agent sessions, and send one a message",
	.usage = "id [--json]\nlist [--json]\nsend [--json] ID TEXT",
	.subcommands = COMMANDS(&id_command, &list_command, &send_command),
};
