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

int run_changes(const struct call *call)
{
	bool patch = option(call, "patch");

	return report_answer(call, ASK(bw_changes, call->repo, option(call, "session"), patch),
	                     patch ? view_patches : view_changes);
}
