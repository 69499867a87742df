#include "hosts.h"
#include "output.h"

int run_uninstall(const struct call *call)
{
	scope *s = call->s;
	const struct host *named = call->arg_count ? host_named(s, call->args[0]) : NULL;
	struct install_target t;
	int code = call->arg_count && !named ? EXIT_USAGE : target_open(&t, call);

	if (code)
		return code;
	EACH_HOST(host)
		if ((!named || named == host) &&
		    installer_of(host)->registration->uninstall(s, target_for(s, &t, host)))
			code = complain(EXIT_NO, "%s", s->message);
	return sync_after_setup(s, &t) ? code : EXIT_NO;
}
