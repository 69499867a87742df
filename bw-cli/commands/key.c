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

static int run_new(const struct call *call)
{
	return give(call, true);
}

static int run_show(const struct call *call)
{
	return give(call, false);
}

static const struct command new_command = {
	.name = "new",
	.summary = "Make your signing key, and print its public half",
	.usage = "[--json]",
	.help = "Exits 2, and changes nothing, if you have one.",
	.json = true,
	.run = run_new,
};

static const struct command show_command = {
	.name = "show",
	.summary = "Print the public half of your key",
	.usage = "[--json]",
	.help = "Exits 2 if you have none.",
	.json = true,
	.run = run_show,
};

const struct command key_command = {
	.name = "key",
	.summary = "Make or show the key that signs your attestations",
	.usage = "new|show [--json]",
	.help = "One Ed25519 key serves all your repositories. It is kept outside "
	        "them, readable only by you.",
	.subcommands = COMMANDS(&new_command, &show_command),
};
