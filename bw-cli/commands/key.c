#include "command.h"
#include "document.h"
#include "output.h"

#include <bw/workflow.h>

/* The key stands alone on stdout, so that it can be appended to a file of trusted keys. */
static void view(const json_t *key)
{
	say(PLAIN, "%s", text_at(key, "public"));
}

int run_key_new(const struct call *call)
{
	const json_t *key = ASK(bw_key_new);
	int code = report_answer(call, key, view);

	if (key && !call->json)
		note("that is your public key; give it to whoever verifies. The secret half stays in %s",
		     text_at(key, "path"));
	return code;
}

int run_key_show(const struct call *call)
{
	return report_answer(call, ASK(bw_key_show), view);
}
