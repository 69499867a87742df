/* OpenCode: a short plugin that loads the real one from the prefix, so that an upgrade needs no further step.
 */
#include "install/sync.h"

static void obstacles(scope *s, const struct install_target *t, findings *out)
{
	if (version_before(t->version, "2.0"))
		found(s, out, WARNING, t->host->name,
		      "End a script with `bw check-completion`, or use OpenCode 2.",
		      "Before version 2, `opencode run` ends before the agent can be sent back.");
}

const struct installer opencode_installer = { &by_file, sync_only_skills, obstacles,
	                                      .watching = always_watched };
