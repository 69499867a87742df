/* OpenCode: a short plugin that loads the real one from the prefix, so that an upgrade needs no further step.
 */
#include "install/sync.h"

/* The descriptor names only the release of version 2. */
#define TESTED_OF_1 "1.19.5"

static void obstacles(scope *s, const struct install_target *t, findings *out)
{
	if (!version_before(t->version, "2.0"))
		return;
	found(s, out, WARNING, t->host->name, "End a script with `bw check-completion`, or use OpenCode 2.",
	      "Before version 2, `opencode run` ends before the agent can be sent back.");
	if (version_before(TESTED_OF_1, t->version))
		found(s, out, WARNING, t->host->name,
		      "After a session, see that `bw log` shows its checks and side effects.",
		      "This is OpenCode %s. In version 1, bw was tested up to " TESTED_OF_1 ".", t->version);
}

const struct installer opencode_installer = { &by_file, sync_only_skills, obstacles,
	                                      .watching = always_watched };
