#include "hosts.h"
#include "output.h"

#include <errno.h>
#include <unistd.h>

/* Exit 2 is also what makes a host refuse the call. */
int run_hook(const struct call *call)
{
	const struct host *host = host_named(call->s, call->args[0]);
	const char *path;

	if (!host)
		return EXIT_USAGE;
	if (installed_hook(&path, call->s, host->hook))
		return complain(EXIT_NO, "%s", call->s->message);
	execl(path, path, call->args[1], (char *)NULL);
	return complain(EXIT_NO, "cannot run %s: %s. Install bw again.", path, strerror(errno));
}
