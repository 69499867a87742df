#include "views/changes.h"
#include "command.h"
#include "output.h"

#include <bw/workflow.h>

/* Whatever is not part of the patch goes to stderr. */
static void view_patches(const json_t *changes)
{
	EACH_JSON(file, member(changes, "files")) {
		if (member(file, "unclear"))
			note("the author of %s is unclear: %s", text_at(file, "path"),
			     text_at(file, "unclear"));
		view_patch(text_at(file, "patch"));
	}
	EACH_JSON(remark, member(changes, "notes"))
		note("%s", json_string_value(remark));
}

static int run(const struct call *call)
{
	struct json_reply r = { 0 };
	bool patch = option(call, "patch");

	bw_changes(&r.json, call->repo, option(call, "session"), patch, &r.err);
	return report_reply(call->json, &r, patch ? view_patches : view_changes);
}

static const struct option_spec options[] = {
	{ "session", "ID", "This session instead; a prefix is enough" },
	{ "patch", NULL, "Show the changes themselves", 'p' },
	{ 0 },
};

const struct command changes_command = {
	.name = "changes",
	.summary = "Show what a session and its subagents changed",
	.usage = "[--json] [--session ID] [--patch]",
	.help = "Compares the files as the session found them with the files now, so edits made through the "
	        "shell count, and earlier or reverted ones do not. The session is the one that runs this "
	        "command, or else the newest that wrote in this worktree.\n"
	        "\n"
	        "Exits 2 if there is no session with that ID.",
	.options = options,
	.json = true,
	.needs_repo = true,
	.run = run,
};
