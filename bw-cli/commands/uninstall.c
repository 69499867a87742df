#include "hosts.h"
#include "output.h"

static bool removed_any;

/* Most hosts never had the gate, and a line for each would bury the one that did. */
static void tell_changes(enum tone tone, const char *text)
{
	removed_any |= tone == TELL_DONE;
	if (tone != TELL_UNCHANGED)
		print_told(tone, text);
}

static int take_out(scope *s, const struct install_target *t)
{
	const struct registration *registration = installer_of(t->host)->registration;

	TRY(registration->uninstall(s, t));
	if (!t->user && registration->exists(s, target_at(s, t, true)))
		say(WARN,
		    "%s still has the gate for every repository. To remove that, run `bw uninstall %s "
		    "--user`.",
		    t->host->title, t->host->name);
	return 0;
}

int run_uninstall(const struct call *call)
{
	scope *s = call->s;
	const struct host *named = call->arg_count ? host_named(s, call->args[0]) : NULL;
	struct install_target t;
	int code = call->arg_count && !named ? EXIT_USAGE : target_open(&t, call);

	if (code)
		return code;
	if (!named)
		t.tell = tell_changes;
	EACH_HOST(host)
		if ((!named || named == host) && take_out(s, target_for(s, &t, host)))
			code = complain(EXIT_NO, "%s", s->message);
	if (!named && !removed_any && !code)
		print_told(TELL_UNCHANGED, "There was nothing to remove here.");
	return sync_after_setup(s, &t) ? code : EXIT_NO;
}
