#include "command.h"
#include "document.h"
#include "output.h"

#include <bw/workflow.h>

/* The key stands alone on stdout, so that it can be appended to a file of trusted keys. */
static void view(const json_t *key)
{
	say(PLAIN, "%s", text_at(key, "public"));
}

static int give(const struct call *call, bool fresh)
{
	AUTO(free_bw_text) char *json = NULL;
	bw_error *err = NULL;

	if ((fresh ? bw_key_new : bw_key_show)(&json, &err))
		return fail_with(err);
	json_auto_t *key = document(json);

	report(call->json, key, view);
	if (fresh && !call->json)
		note("that is your public key; give it to whoever verifies. The secret half stays in %s",
		     text_at(key, "path"));
	return EXIT_OK;
}

int run_key_new(const struct call *call)
{
	return give(call, true);
}

int run_key_show(const struct call *call)
{
	return give(call, false);
}
