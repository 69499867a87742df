#include "command.h"
#include "hosts/host.h"
#include "output.h"
#include "prefix.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static int run(const struct call *call)
{
	const struct host *host = host_named(call->args[0]);

	if (!host)
		return EXIT_USAGE;

	AUTO(free_text) char *path = libexec_path(host->hook);

	if (!path)
		return EXIT_NO;
	execl(path, path, call->args[1], (char *)NULL);
	/* Exit 2 is also what makes a host refuse the call. */
	return complain(EXIT_NO, "cannot run %s: %s. Install bw again.", path, strerror(errno));
}

const struct command hook_command = {
	.name = "hook",
	.summary = "Answer one hook event of a coding agent",
	.usage = "HOST [EVENT]",
	.help = "Reads the host's payload on standard input and prints the answer that the host "
	        "expects. `bw install` registers the same hook directly, so this is for registering it "
	        "by hand and for testing. EVENT, the host's name for the event, decides how an "
	        "unreadable payload fails.",
	.min_args = 1,
	.max_args = 2,
	.run = run,
};
