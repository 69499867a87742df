#include "doctor/doctor.h"
#include "output.h"

static void advise(const findings *all)
{
	EACH(finding, *all) {
		if (finding->level == FINE)
			continue;
		put_mark(WARN);
		say(PLAIN, "%s", finding->detail);
		say_lines(PLAIN, 2, finding->fix);
	}
}

static int install_into(scope *s, const struct install_target *t, bool on_path)
{
	findings seen = { 0 };
	const char *hook;

	/* A registration whose hook is missing would refuse every command. */
	if (installed_hook(&hook, s, t->host->hook) || installer_of(t->host)->registration->install(s, t))
		return complain(EXIT_NO, "%s", s->message);
	if (on_path)
		examine_client(s, t, &seen);
	advise(&seen);
	return EXIT_OK;
}

static int install_named(scope *s, const struct install_target *t)
{
	const struct host *host = t->host;
	bool on_path = find_program(s, host->program);

	/* An editor's extension may bring its own copy of the host, which reads the same files. */
	if (!on_path && !t->shared && installer_of(host)->registration != &by_file)
		return complain(
		        EXIT_NO,
		        "`%s` is not on PATH. Install %s or add it to PATH, then run `bw install %s`.",
		        host->program, host->title, host->name);
	if (!on_path)
		note("`%s` is not on PATH, so its version and its trust in this folder are not checked.",
		     host->program);
	return install_into(s, t, on_path);
}

static int install_present(scope *s, const struct install_target *t)
{
	int code = EXIT_OK, present = 0;

	EACH_HOST(host) {
		if (!find_program(s, host->program))
			continue;
		present++;
		if (install_into(s, target_for(s, t, host), true))
			code = EXIT_NO;
	}
	if (present)
		return code;
	return complain(EXIT_NO,
	                "no coding agent is on PATH. Install one of these, then run `bw install`: %s",
	                host_names(s));
}

int run_install(const struct call *call)
{
	scope *s = call->s;
	const struct host *named = call->arg_count ? host_named(s, call->args[0]) : NULL;
	struct install_target t;
	findings seen = { 0 };
	int code = call->arg_count && !named ? EXIT_USAGE : target_open(&t, call);

	if (code)
		return code;
	code = named ? install_named(s, target_for(s, &t, named)) : install_present(s, &t);
	if (!sync_after_setup(s, &t) || code)
		return EXIT_NO;
	if (t.repo)
		examine_policy(s, t.repo, &seen);
	examine_node_tool(s, t.repo, &seen);
	advise(&seen);
	return EXIT_OK;
}
