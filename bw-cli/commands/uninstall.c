#include "carry/carry.h"

int run_uninstall(const struct call *call)
{
	const struct host *named = call->arg_count ? host_named(call->args[0]) : NULL;
	AUTO(site_close) struct site site = { 0 };
	int code = call->arg_count && !named ? EXIT_USAGE : site_open(&site, call);

	if (code)
		return code;
	for (size_t i = 0; hosts[i]; i++)
		if ((!named || named == hosts[i]) && hosts[i]->uninstall(hosts[i], &site))
			code = EXIT_NO;
	return carry_after_setup(&site) ? EXIT_NO : code;
}
