#include "command.h"
#include "document.h"
#include "output.h"

#include <bw/workflow.h>

static void view_id(const json_t *session)
{
	say(PLAIN, "%s", text_at(session, "id"));
}

int run_session_id(const struct call *call)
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

int run_session_list(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_session_list(&reply.json, &reply.err);
	return report_reply(call->json, &reply, view_list);
}

static void view_sent(const json_t *answer)
{
	say(PLAIN, "Accepted. %s is handed it at its next prompt or tool result.", text_at(answer, "to"));
}

int run_session_send(const struct call *call)
{
	struct json_reply reply = { 0 };

	bw_session_send(&reply.json, NULL, call->args[0], call->args[1], &reply.err);
	return report_reply(call->json, &reply, view_sent);
}
