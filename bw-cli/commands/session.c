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
	return report_answer(call, ASK(bw_session_id, call->repo), view_id);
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
	return report_answer(call, ASK(bw_session_list), view_list);
}

static void view_sent(const json_t *answer)
{
	say(PLAIN, "Accepted. %s is handed it at its next prompt or tool result.", text_at(answer, "to"));
}

int run_session_send(const struct call *call)
{
	return report_answer(call, ASK(bw_session_send, NULL, call->args[0], call->args[1]), view_sent);
}
