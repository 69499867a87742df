#include "command.h"
#include "hosts/host.h"
#include "output.h"
#include "prefix.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int run_hook(const struct call *call)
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
